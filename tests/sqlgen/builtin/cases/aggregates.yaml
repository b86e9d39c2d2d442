- ask: [how many orders, "How many orders are there?", number of orders, order count, total orders, "# of orders"]
  same_rows_as: SELECT COUNT(*) FROM orders
  chart: kpi
- ask: [revenue, total revenue, "What is our revenue?", how much revenue did we make, total sales, turnover]
  same_rows_as: SELECT SUM(quantity * unit_price) FROM order_lines
- ask: [average shipping, avg shipping of orders, mean order shipping]
  same_rows_as: SELECT AVG(shipping) FROM orders
- ask: [average order total, average total, average order value]
  same_rows_as: SELECT AVG(total) FROM orders
- ask: [highest price, max product price, maximum price of products]
  same_rows_as: SELECT MAX(price) FROM products
- ask: [lowest shipping, minimum shipping]
  same_rows_as: SELECT MIN(shipping) FROM orders
- ask: [how many different cities, number of distinct cities, number of customer cities]
  same_rows_as: SELECT COUNT(DISTINCT city) FROM customers
- ask: [units sold, total quantity, how many units]
  same_rows_as: SELECT SUM(quantity) FROM order_lines
- ask: min and max price
  same_rows_as: SELECT MIN(price), MAX(price) FROM products
- ask: number of orders and average total
  same_rows_as: SELECT COUNT(*), AVG(total) FROM orders
- ask: revenue and orders
  same_rows_as: SELECT SUM(quantity * unit_price), (SELECT COUNT(*) FROM orders) FROM order_lines
- name: the first "total" is the aggregate, and the second the column
  ask: total shipping of orders with total over 90
  same_rows_as: SELECT SUM(shipping) FROM orders WHERE total > 90
- ask: average total per order
  same_rows_as: SELECT AVG(total) FROM orders
- name: how many were sold is units, and neither lines nor revenue
  ask: [how many Kite did we sell, how many Kite were sold, how many units of Kite did we sell]
  same_rows_as: SELECT SUM(quantity) FROM order_lines WHERE product_id = 3
