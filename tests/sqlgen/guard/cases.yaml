# Each gives the same rows through the guard as it does on its own.
allowed:
  - WITH a AS (SELECT 'drop') SELECT * FROM a
  - "SELECT ';' AS x; -- DROP TABLE orders"
  - SELECT "TOTAL", [Channel], `status` FROM ORDERS
  - SELECT city FROM customers UNION SELECT name FROM regions ORDER BY city
  - SELECT city FROM customers EXCEPT SELECT 'Oslo' INTERSECT SELECT 'Cork'
  - WITH orders AS (SELECT 1 AS x UNION ALL SELECT 2) SELECT COUNT(*) FROM Orders
  - WITH t(a, b) AS (SELECT id, total FROM orders) SELECT SUM(b) FROM t
  - WITH a AS (SELECT b.total FROM b), b AS (SELECT total FROM orders) SELECT SUM(total) FROM a
  - WITH n AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT SUM(i) FROM n
  - SELECT total * 2 AS twice FROM orders WHERE twice > 100 ORDER BY "twice"
  - SELECT channel, COUNT(*) AS n FROM orders GROUP BY 1 HAVING n > 1 ORDER BY n, 1
  - SELECT channel FROM orders GROUP BY channel HAVING SUM(total) > 200 AND "channel" <> 'x' ORDER BY MAX(shipping)
  - SELECT strftime('%Y-%m', ordered_at), date(ordered_at, 'start of month'), julianday(ordered_at) FROM orders
  - SELECT upper(name) || printf('%d', id), iif(price > 9, 1, 0), round(price, 1), instr(name, 'a') FROM products
  - SELECT group_concat(name, ', '), total(price), count(*) FILTER (WHERE price > 9) FROM products
  - SELECT id, SUM(total) OVER (ORDER BY id), RANK() OVER (PARTITION BY channel ORDER BY total) FROM orders
  - SELECT * FROM orders o, customers c WHERE c.id = o.customer_id
  - SELECT SUM(l.quantity * p.price) FROM order_lines l JOIN products p ON p.id = l.product_id
  - SELECT SUM(l.unit_price - p.price) FROM products p, order_lines l WHERE l.product_id = p.id
  - SELECT city, SUM(quantity) FROM customers c JOIN orders o ON o.customer_id = c.id JOIN order_lines ON order_id = o.id GROUP BY city
  - SELECT c.id, COUNT(o.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id
  - SELECT COUNT(DISTINCT o.id), MAX(total), COUNT(*) FROM orders o JOIN order_lines l ON l.order_id = o.id
  - SELECT COUNT(c.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id WHERE o.id IS NULL
  - SELECT SUM(CASE WHEN o.channel = 'retail' THEN l.quantity END) FROM orders o JOIN order_lines l ON l.order_id = o.id
  - SELECT SUM(total), SUM(units) FROM orders JOIN (SELECT order_id, SUM(quantity) units FROM order_lines GROUP BY 1) ON order_id = id
  - SELECT SUM(total) FROM orders JOIN (SELECT DISTINCT order_id FROM payments) p ON p.order_id = id
  - SELECT SUM(total) FROM orders, (SELECT AVG(total) mean FROM orders) WHERE total > mean
  - SELECT SUM(total) FROM orders JOIN (SELECT id AS best FROM customers ORDER BY city LIMIT 1) ON customer_id >= best
  - SELECT SUM(total) FROM orders o WHERE EXISTS (SELECT 1 FROM payments WHERE order_id = o.id)
  - SELECT (SELECT SUM(amount) FROM payments WHERE order_id = o.id) FROM orders o JOIN order_lines l ON l.order_id = o.id
  - SELECT t.name, SUM(price) FROM products p JOIN product_tags ON product_id = p.id JOIN tags t ON t.id = tag_id GROUP BY t.name
  - SELECT SUM(price) FROM products p JOIN product_tags ON product_id = p.id WHERE tag_id = 1
  - SELECT a.id, SUM(b.total) FROM orders a JOIN orders b ON b.id <= a.id GROUP BY a.id
  - SELECT SUM(SUM(quantity)) OVER (ORDER BY channel) FROM orders o JOIN order_lines ON order_id = o.id GROUP BY channel
  - SELECT SUM(total) FROM (SELECT DISTINCT o.id, total FROM orders o JOIN order_lines ON order_id = o.id)
  - SELECT AVG(total), SUM(units) FROM (SELECT total, SUM(quantity) units FROM orders o JOIN order_lines ON order_id = o.id GROUP BY o.id)
  - WITH j AS (SELECT quantity, price FROM order_lines JOIN products p ON p.id = product_id) SELECT SUM(quantity * price) FROM j
  - SELECT SUM(total) FROM orders o JOIN payments p ON p.id = (SELECT MAX(id) FROM payments WHERE order_id = o.id)
  - SELECT SUM(total) FROM orders JOIN (SELECT order_id, ROW_NUMBER() OVER (PARTITION BY order_id ORDER BY id) n FROM payments) ON order_id = id AND n = 1
  - SELECT SUM(paid), SUM(units) FROM (SELECT order_id, SUM(amount) paid FROM payments GROUP BY 1) JOIN (SELECT order_id, SUM(quantity) units FROM order_lines GROUP BY 1) USING (order_id)
  - WITH RECURSIVE days(d) AS (SELECT '2024-03-24' UNION ALL SELECT date(d, '+1 day') FROM days WHERE d < '2024-03-26') SELECT d, SUM(total) FROM days LEFT JOIN orders ON date(ordered_at) = d GROUP BY d
  - WITH bands(low, high) AS (VALUES (0, 99), (100, 999)) SELECT low, SUM(total) FROM bands JOIN orders ON total BETWEEN low AND high GROUP BY low
  - SELECT (CAST(strftime('%m', ordered_at) AS INTEGER) + 2) / 3, (id / 5) * 5, CAST(id / 3 AS INTEGER) FROM orders
  - SELECT COUNT(*) FROM order_lines a JOIN order_lines b ON a.order_id = b.order_id AND a.id < b.id
  - SELECT tag_id, COUNT(*) FROM order_lines JOIN product_tags USING (product_id) GROUP BY tag_id
  - SELECT COUNT(DISTINCT order_id) FROM order_lines JOIN payments USING (order_id)
  - SELECT id FROM orders WHERE ordered_at <= '2024-03-31 00:00:00' AND date(ordered_at) <= '2024-03-24'
  - SELECT id FROM customers WHERE signed_up BETWEEN '2023-01-01' AND '2024-02-29'

double_counting:
  - SELECT COUNT(*) FROM orders o JOIN order_lines l ON l.order_id = o.id JOIN payments p ON p.order_id = o.id
  - SELECT o.id, COUNT(1) FROM orders o LEFT JOIN order_lines l ON l.order_id = o.id LEFT JOIN payments p ON p.order_id = o.id GROUP BY 1
  - SELECT SUM(CASE WHEN method = 'card' THEN 1 ELSE 0 END) FROM order_lines JOIN payments USING (order_id)
  - SELECT COUNT(*) FROM (SELECT method FROM order_lines JOIN payments USING (order_id))
  - SELECT SUM(o.shipping + l.quantity) FROM orders o JOIN order_lines l ON l.order_id = o.id
  - SELECT SUM(quantity * unit_price - shipping) FROM orders o JOIN order_lines l ON l.order_id = o.id
  - SELECT SUM(quantity + amount) FROM order_lines JOIN payments USING (order_id)
  - SELECT SUM(total) FROM orders o JOIN order_lines l ON l.order_id = o.id
  - SELECT AVG(o.total) FROM orders o, payments p WHERE p.order_id = o.id
  - SELECT TOTAL(o.total) FROM orders o JOIN payments p ON p.order_id = o.id
  - SELECT COUNT(c.id) FROM customers c JOIN orders o ON o.customer_id = c.id
  - SELECT COUNT(c.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id WHERE o.id IS NOT NULL
  - SELECT COUNT(c.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id WHERE o.shipping IS NULL
  - SELECT SUM(quantity), SUM(amount) FROM order_lines JOIN payments USING (order_id)
  - SELECT method, SUM(total) FROM orders o JOIN payments ON order_id = o.id GROUP BY method
  - SELECT SUM(CASE WHEN method = 'card' THEN total ELSE 0 END) FROM orders o JOIN payments ON order_id = o.id
  - SELECT SUM(total) FROM orders, customers
  - SELECT SUM(total) FROM orders o JOIN customers c ON c.id = o.customer_id OR c.city = 'Oslo'
  - SELECT SUM(total) FROM (orders o JOIN payments p ON p.order_id = o.id)
  - SELECT channel FROM orders o JOIN payments ON order_id = o.id GROUP BY 1 HAVING SUM(total) > 9
  - SELECT channel FROM orders o JOIN payments ON order_id = o.id GROUP BY 1 ORDER BY SUM(total)
  - SELECT SUM(total) OVER () FROM orders o JOIN payments ON order_id = o.id
  - SELECT 1 WHERE 5 < (SELECT SUM(total) FROM orders o JOIN payments ON order_id = o.id)
  - WITH j AS (SELECT o.*, method FROM orders o JOIN payments ON order_id = o.id) SELECT SUM(total) FROM j
  - SELECT SUM(t) FROM (SELECT 1 t UNION ALL SELECT total FROM orders o JOIN payments ON order_id = o.id)
  - SELECT SUM(total) FROM (SELECT total, method FROM orders o JOIN payments ON order_id = o.id GROUP BY o.id, method)
  - SELECT SUM(total) FROM orders JOIN (SELECT order_id, method FROM payments GROUP BY 1, 2) ON order_id = id
  - SELECT SUM(paid) FROM (SELECT order_id o, SUM(amount) paid FROM payments GROUP BY 1) JOIN order_lines ON order_id = o

# Each with what its refusal says.
refused:
  "": Only a SELECT
  "SELECT 1; DROP TABLE orders": more than one statement
  "WITH d AS (DELETE FROM orders RETURNING *) SELECT * FROM d": Only a SELECT
  "WITH d AS (SELECT 1) DELETE FROM orders": Only a SELECT
  "WITH d AS (SELECT 1) INSERT INTO tags SELECT 9, 'x'": Only a SELECT
  "SELECT * INTO u FROM orders": Only a SELECT
  "ATTACH 'other.db' AS other": Only a SELECT
  "UPDATE orders SET total = 0": Only a SELECT
  "PRAGMA user_version = 5": Only a SELECT
  "VACUUM": Only a SELECT
  "SELECT * FROM sqlite_master": no table "sqlite_master"
  "SELECT (WITH sqlite_master AS (SELECT 1) SELECT 1), name FROM sqlite_master": no table
  "WITH sqlite_master AS (SELECT 1) SELECT * FROM main.sqlite_master": no database before it
  "SELECT * FROM pragma_table_info('orders')": as a table
  "SELECT * FROM pragma_database_list": no table
  "SELECT 1 WHERE 'x' IN pragma_compile_options": IN needs
  "SELECT load_extension('x')": not allowed
  "SELECT readfile('x')": no such function
  "SELECT sqlite_version()": not allowed
  "SELECT zeroblob(1000000000)": not allowed
  "SELECT churn FROM orders": churn
  'SELECT "churn" FROM orders': churn
  'SELECT id FROM orders WHERE channel = "retail"': single quotes
  'SELECT id FROM orders ORDER BY "churn"': churn
  'SELECT COUNT(*) FROM orders GROUP BY "churn"': churn
  'SELECT channel FROM orders GROUP BY 1 HAVING "churn" > 1': churn
  'SELECT "churn" FROM orders GROUP BY "churn"': churn
  'SELECT (SELECT "churn") FROM orders': churn
  'SELECT SUM(total) OVER (ORDER BY "churn") AS churn FROM orders': churn
  "SELECT id FROM orders, customers": ambiguous
  "SELECT id FROM orders WHERE SUM(total) > 1": misuse of aggregate
  "SELECT * FROM orders WHERE id = :id": parameter
  "SELECT * FROM orders WHERE id = ?": parameter
  "SELECT * FROM orders WHERE id = @id": parameter
  "SELECT * FROM orders WHERE id = $id": binding
  "SELECT * FROM orders WHERE": syntax error near "WHERE" on line 1
  "SELECT 'open": left open
  "SELECT '\0'": null character
