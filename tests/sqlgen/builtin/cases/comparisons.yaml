- name: one period is compared with the present one
  ask:
    - orders vs last year
    - orders compared with 2023
    - orders against last year
    - compare orders to last year
    - how do orders compare with last year
  same_rows_as: VALUES ('2023', 1), ('2024', 7)
  reading: The present period is not over yet. One period was named, so it is compared with the present one.
- ask: orders versus last month
  same_rows_as: VALUES ('2024-02', 1), ('2024-03', 4)
- ask: orders vs last quarter
  same_rows_as: VALUES ('2023-Q4', 1), ('2024-Q1', 6)
- ask: orders vs last week
  same_rows_as: VALUES ('2024-03-18', 1), ('2024-03-25', 2)
- ask:
    - order growth vs last month
    - growth of orders from last month
    - growth of orders from February to March
    - growth of orders February vs March
  same_rows_as: SELECT (4 - 1) / 1.0
- ask: [how did orders change from last month, change in orders in March]
  same_rows_as: SELECT 4 - 1
- ask:
    - percentage of orders that are online vs last year
    - percentage of orders that are online this year vs the year before
  same_rows_as: SELECT strftime('%Y', ordered_at), AVG(channel = 'online') FROM orders GROUP BY 1
- name: the year to date is compared with the same days, which leave out November
  ask: orders ytd vs same period last year
  same_rows_as: SELECT 6, 0
- ask: orders ytd vs last year
  same_rows_as: VALUES ('2024', 6)
- name: weekdays do not add the two months together
  ask: orders by weekday in January vs March
  same_rows_as: |
    VALUES ('Saturday', '2024-01', 1), ('Sunday', '2024-03', 2), ('Monday', '2024-03', 1),
    ('Friday', '2024-03', 1)
- name: a new group keeps the periods apart
  before: [orders vs last year]
  ask: by channel
  same_rows_as: SELECT strftime('%Y', ordered_at), channel, COUNT(*) FROM orders GROUP BY 1, 2
- ask: [online orders vs retail orders, compare online orders with retail orders]
  same_rows_as: VALUES ('online', 3), ('retail', 4)
- ask: compare orders in Oslo with Cork
  same_rows_as: VALUES ('Oslo', 3), ('Cork', 2)
- ask: [revenue vs orders, compare revenue with orders]
  same_rows_as: SELECT SUM(quantity * unit_price), 8 FROM order_lines
- name: growth leaves another measure as it is
  ask: revenue growth and orders in March
  same_rows_as: SELECT (270 - 20) / 20.0, 4
- ask: [revenue and growth in March, revenue and percent change in March]
  same_rows_as: SELECT 270, (270 - 20) / 20.0
- ask: revenue and growth of orders in March
  same_rows_as: SELECT 270, 3.0
