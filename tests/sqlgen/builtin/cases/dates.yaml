# Today is Sunday, 31 March 2024.
- ask: [orders by month, monthly orders, number of orders per month, orders over time]
  same_rows_as: SELECT strftime('%Y-%m', ordered_at), COUNT(*) FROM orders GROUP BY 1 ORDER BY 1
  chart: line
- ask: [monthly revenue in 2024, revenue by month for 2024, revenue per month this year, 2024 monthly revenue]
  same_rows_as: |
    SELECT strftime('%Y-%m', ordered_at), SUM(quantity * unit_price) FROM order_lines l
    JOIN orders o ON o.id = l.order_id WHERE ordered_at LIKE '2024%' GROUP BY 1 ORDER BY 1
- ask: [yearly shipping, total shipping by year]
  same_rows_as: SELECT strftime('%Y', ordered_at), SUM(shipping) FROM orders GROUP BY 1 ORDER BY 1
- ask: orders by quarter
  same_rows_as: VALUES ('2023-Q4', 1), ('2024-Q1', 6), ('2024-Q2', 1)
- name: the evening of the last day is in the range
  ask: [orders in March, orders in March 2024, orders from 1 to 31 March, "orders between March 1st and March 31, 2024", orders this month, orders in 2024-03, orders from 2024-03-01 to 2024-03-31, "orders, march 1-31", mtd orders]
  same_rows_as: SELECT COUNT(*) FROM orders WHERE id IN (4, 6, 7, 8)
- name: last month is all of a leap February
  ask: [total last month, total in February, total on 29 February]
  same_rows_as: SELECT total FROM orders WHERE id = 3
  reading: "2024-02-29"
- name: the last 7 days include today
  ask: [order total in the last 7 days, total for the past week, total this week]
  same_rows_as: SELECT SUM(total) FROM orders WHERE id IN (4, 6)
- ask: [total since March 25, total after 2024-03-24]
  same_rows_as: SELECT SUM(total) FROM orders WHERE id IN (4, 5, 6)
- ask: [orders in Q1, orders in Q1 2024, orders in 2024 Q1, ytd orders, orders from January to March 2024, orders in the first quarter of 2024]
  same_rows_as: SELECT COUNT(*) FROM orders WHERE id NOT IN (1, 5)
- ask: [total before 2024, total last year, total in November, total not in 2024, total last quarter]
  same_rows_as: SELECT total FROM orders WHERE id = 1
- ask: [total from November to January, total in November and January]
  same_rows_as: SELECT SUM(total) FROM orders WHERE id IN (1, 2)
- ask: total after January and before March
  same_rows_as: SELECT total FROM orders WHERE id = 3
- ask: [how many customers signed up in 2023, number of customers in 2023]
  same_rows_as: SELECT COUNT(*) FROM customers WHERE signed_up LIKE '2023%'
- ask: revenue from customers who signed up in 2022
  same_rows_as: SELECT SUM(quantity * unit_price) FROM order_lines WHERE order_id IN (1, 4)
- ask: daily retail orders in March
  same_rows_as: VALUES ('2024-03-24', 1), ('2024-03-25', 1)
- name: a month or a quarter takes its year from the words beside it
  ask:
    - total in November last year
    - total in Q4 of last year
    - total last year in November
    - total on November 5 last year
    - total from October to December last year
    - total in March and November 2023
    - total in February, March and November last year
    - total in March 2023 and November
    - total last November
    - total in the second half of 2023
  same_rows_as: SELECT total FROM orders WHERE id = 1
- name: last March is the one that is over
  ask: [number of orders last March, number of orders this month last year, number of orders ytd last year]
  same_rows_as: SELECT COUNT(*) FROM orders WHERE ordered_at < '2023-04-01'
- name: a part of a period is all of that part
  ask: [total in the last week of March, total in the last 7 days of this month]
  same_rows_as: SELECT SUM(total) FROM orders WHERE date(ordered_at) BETWEEN '2024-03-25' AND '2024-03-31'
- ask: [total in the first 2 months of 2024, total in the first two months of this year]
  same_rows_as: SELECT SUM(total) FROM orders WHERE id IN (2, 3)
- name: the latest period is more than its latest row
  ask: sum of shipping for retail orders in the latest month
  same_rows_as: SELECT '2024-03', SUM(shipping) FROM orders WHERE id IN (6, 8)
- name: a year reaches the months listed after it
  ask: [total in February 2023 and March, total in January last year and February]
  same_rows_as: SELECT SUM(total) FROM orders WHERE ordered_at < '2023-04-01'
