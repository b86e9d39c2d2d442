- ask:
    - share of orders by channel
    - order percentage by channel
  same_rows_as: SELECT channel, COUNT(*) / 8.0 FROM orders GROUP BY 1
  chart: pie
- ask:
    - revenue share by category
    - share by category
  same_rows_as: |
    SELECT category, SUM(quantity * unit_price) / (SELECT SUM(quantity * unit_price) FROM order_lines)
    FROM order_lines l JOIN products p ON p.id = l.product_id GROUP BY 1
  chart: pie
- ask:
    - what share of orders are retail
    - percentage of retail orders
  same_rows_as: SELECT 0.5
- name: the period sets the whole, and not the part
  ask: what percent of orders in March were online
  same_rows_as: SELECT 0.5
- ask: what share of customers have no orders
  same_rows_as: SELECT 0.2
- ask: percent of orders with a total over 50 by channel
  same_rows_as: SELECT channel, AVG(total > 50) FROM orders GROUP BY 1
- ask:
    - revenue / orders
    - ratio of revenue to orders
  same_rows_as: SELECT SUM(quantity * unit_price) / 8 FROM order_lines
- ask:
    - average revenue per month
    - average monthly revenue
  same_rows_as: SELECT SUM(quantity * unit_price) / 5 FROM order_lines
- ask: average number of orders per channel
  same_rows_as: SELECT 8 / 3.0
- ask:
    - by what % did orders change this month vs the month before
    - growth of orders this month
  same_rows_as: SELECT 3.0
- ask:
    - orders this year vs last year
    - compare orders in 2023 and 2024
  same_rows_as: VALUES ('2023', 1), ('2024', 7)
- ask: year over year growth in orders
  same_rows_as: VALUES ('2023', NULL), ('2024', 6.0)
- ask: orders in Oslo vs Cork
  same_rows_as: VALUES ('Oslo', 3), ('Cork', 2)
- name: a quantity is added up for each order before it is averaged
  ask: average quantity per order
  same_rows_as: SELECT SUM(quantity) * 1.0 / COUNT(DISTINCT order_id) FROM order_lines
- name: an average per order is split by a column of the order
  ask: [average revenue per order by channel, average revenue by channel per order]
  same_rows_as: |
    SELECT channel, SUM(quantity * unit_price) / COUNT(DISTINCT o.id)
    FROM orders o JOIN order_lines ON order_id = o.id GROUP BY channel
- name: a value's share is of each month, and not of its own total
  ask:
    - percentage of shipping from Oslo by month
    - monthly share of shipping from Oslo
    - Oslo share of shipping by month
    - Oslo (Oslo) share of shipping by month
  same_rows_as: |
    SELECT strftime('%Y-%m', ordered_at), TOTAL(CASE WHEN city = 'Oslo' THEN shipping END) / SUM(shipping)
    FROM orders LEFT JOIN customers c ON c.id = customer_id GROUP BY 1
- ask:
    - percent of orders that are online by status
    - what proportion of orders are online by status
    - percentage of online orders by status
  same_rows_as: SELECT status, AVG(channel = 'online') FROM orders GROUP BY 1
- name: what stands before the verb limits the whole
  ask: what percentage of online orders are delivered by year
  same_rows_as: |
    SELECT strftime('%Y', ordered_at), AVG(status = 'delivered') FROM orders
    WHERE channel = 'online' GROUP BY 1
- ask: what percent of online orders were in March
  same_rows_as: SELECT AVG(ordered_at LIKE '2024-03%') FROM orders WHERE channel = 'online'
- ask: what share of consumer customers have orders
  same_rows_as: |
    SELECT AVG(id IN (SELECT customer_id FROM orders WHERE customer_id NOT NULL)) FROM customers
    WHERE segment = 'consumer'
- ask:
    - share of Oslo's orders by channel
    - share of orders for Oslo by channel
    - share of orders by channel where city is Oslo
  same_rows_as: VALUES ('retail', 1 / 3.0), ('online', 1 / 3.0), ('wholesale', 1 / 3.0)
- name: a ratio keeps its own two sides beside another measure
  ask:
    - shipping and ratio of total to orders by channel
    - total shipping and total / orders by channel
  same_rows_as: SELECT channel, SUM(shipping), SUM(total) / COUNT(*) FROM orders GROUP BY 1
- name: a side of a ratio is also shown by itself
  ask: shipping and shipping / orders by channel
  same_rows_as: SELECT channel, SUM(shipping), SUM(shipping) / COUNT(*) FROM orders GROUP BY 1
- name: every measure is shared
  ask: [what share of revenue and orders is online, online share of revenue and orders]
  same_rows_as: SELECT 290 / 765.0, 3 / 8.0
- ask: [share of revenue and orders by channel, revenue and orders by channel as a percentage]
  same_rows_as: SELECT channel, SUM(total) / 765, COUNT(*) / 8.0 FROM orders GROUP BY 1
- before: [revenue and orders by channel]
  ask: as a percentage
  same_rows_as: SELECT channel, SUM(total) / 765, COUNT(*) / 8.0 FROM orders GROUP BY 1
- ask: revenue share and orders by channel
  same_rows_as: SELECT channel, SUM(total) / 765, COUNT(*) FROM orders GROUP BY 1
- ask: revenue and share of orders by channel
  same_rows_as: SELECT channel, SUM(total), COUNT(*) / 8.0 FROM orders GROUP BY 1
- name: a figure stands beside its share
  ask: [revenue and share by channel, revenue and revenue share by channel]
  same_rows_as: SELECT channel, SUM(total), SUM(total) / 765 FROM orders GROUP BY 1
- ask: number and percentage of orders by channel
  same_rows_as: SELECT channel, COUNT(*), COUNT(*) / 8.0 FROM orders GROUP BY 1
- ask: revenue per order by channel
  same_rows_as: SELECT channel, AVG(total) FROM orders GROUP BY 1
- ask: quantity per order by month
  same_rows_as: |
    SELECT strftime('%Y-%m', ordered_at), SUM(quantity) * 1.0 / COUNT(DISTINCT o.id)
    FROM orders o JOIN order_lines ON order_id = o.id GROUP BY 1 ORDER BY 1
- ask: orders and customers by segment
  same_rows_as: VALUES ('business', 3, 2), ('consumer', 4, 3), (NULL, 1, 0)
