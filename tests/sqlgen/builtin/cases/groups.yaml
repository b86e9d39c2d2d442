- ask: [orders by status, orders per status, number of orders for each status, "Show me a breakdown of orders by status, please", my orders by status]
  same_rows_as: SELECT status, COUNT(*) FROM orders GROUP BY 1
  chart: bar
- ask: [total by status, order total by status, sum of total per status]
  same_rows_as: SELECT status, SUM(total) FROM orders GROUP BY 1
- ask: [revenue by category, category revenue, categories by revenue, sales per product category, revenu by catgory]
  same_rows_as: |
    SELECT category, SUM(quantity * unit_price) FROM order_lines l
    JOIN products p ON p.id = l.product_id GROUP BY 1
- name: a price is averaged, not added up
  ask: [price by category, average price per category]
  same_rows_as: SELECT category, AVG(price) FROM products GROUP BY 1
- ask: [orders by channel and status, orders by channel by status, "orders by channel, status"]
  same_rows_as: SELECT channel, status, COUNT(*) FROM orders GROUP BY 1, 2
- name: two customers with one name stay apart, and the order without one still counts
  ask: [orders per customer, orders by customer name, orders by client]
  same_rows_as: |
    SELECT first_name || ' ' || last_name, COUNT(*) FROM orders o
    LEFT JOIN customers c ON c.id = o.customer_id GROUP BY c.id
- ask: [revenue by region, revenue by region name]
  same_rows_as: |
    SELECT r.name, SUM(quantity * unit_price) FROM order_lines l
    JOIN orders o ON o.id = l.order_id LEFT JOIN customers c ON c.id = o.customer_id
    LEFT JOIN regions r ON r.id = c.region_id GROUP BY r.id
- name: measures of three tables do not multiply each other
  ask: order total, units and payment amount by channel
  same_rows_as: |
    SELECT channel, SUM(total),
      SUM((SELECT SUM(quantity) FROM order_lines WHERE order_id = o.id)),
      SUM((SELECT SUM(amount) FROM payments WHERE order_id = o.id))
    FROM orders o GROUP BY 1
- ask: revenue and orders by channel
  same_rows_as: |
    SELECT channel, SUM((SELECT SUM(quantity * unit_price) FROM order_lines WHERE order_id = o.id)),
      COUNT(*) FROM orders o GROUP BY 1
- name: an order with two books counts once for books
  ask: orders by category
  same_rows_as: |
    SELECT category, COUNT(DISTINCT order_id) FROM order_lines l
    JOIN products p ON p.id = l.product_id GROUP BY 1
- ask: [orders by status as a pie chart, pie of orders by status]
  same_rows_as: SELECT status, COUNT(*) FROM orders GROUP BY 1
  chart: pie
- ask: [orders by channel sorted by channel, orders by channel alphabetically]
  same_rows_as: SELECT channel, COUNT(*) FROM orders GROUP BY 1 ORDER BY 1
- ask: [list products, products]
  same_rows_as: SELECT name FROM products
  chart: table
- ask: [names and prices of products, list products and their prices]
  same_rows_as: SELECT name, price FROM products
- ask: [list the channels, distinct channels]
  same_rows_as: SELECT DISTINCT channel FROM orders
- name: leaving a group out keeps the others
  ask: [total by channel excluding retail, total by channel except retail, total by channel other than retail]
  same_rows_as: SELECT channel, SUM(total) FROM orders WHERE channel != 'retail' GROUP BY channel
