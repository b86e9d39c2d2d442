# For each example of docs/questions.md and docs/languages.md, SQL that gives what the answer must
# show, on 30 June 2025. `sales` is a view of the order lines, with their orders and products.
how many orders: SELECT count(*) FROM orders
min and max price: SELECT min(price), max(price) FROM products
number of distinct countries: SELECT count(DISTINCT country) FROM customers
orders by channel and status: SELECT channel, status, count(*) FROM orders GROUP BY 1, 2
revenue and orders by channel: SELECT channel, sum(revenue), count(DISTINCT order_id) FROM sales GROUP BY 1
monthly revenue: SELECT substr(day, 1, 7), sum(revenue) FROM sales GROUP BY 1
names and prices of products: SELECT name, price FROM products
which customers live in Canada: SELECT name FROM customers WHERE country = 'Canada'
distinct channels: SELECT DISTINCT channel FROM orders
quantity vs unit price, colored by category: SELECT quantity, unit_price, category FROM sales
products with a price of 30 or more: SELECT name FROM products WHERE price >= 30
products with price between 20 and 90: SELECT name FROM products WHERE price BETWEEN 20 AND 90
products whose name contains "book": SELECT name FROM products WHERE name LIKE '%book%'
customers without a segment: SELECT name FROM customers WHERE segment IS NULL
revenue, except retail: SELECT sum(revenue) FROM sales WHERE channel != 'retail'
wholesale or returned orders: SELECT count(*) FROM orders WHERE channel = 'wholesale' OR status = 'returned'
orders with both furniture and lighting: >
  SELECT count(*) FROM (SELECT order_id FROM sales WHERE category = 'Furniture'
  INTERSECT SELECT order_id FROM sales WHERE category = 'Lighting')
customers with no orders in March: >
  SELECT name FROM customers
  WHERE id NOT IN (SELECT customer_id FROM orders WHERE order_date LIKE '2025-03%')
customers with two or more orders: >
  SELECT name FROM customers c WHERE (SELECT count(*) FROM orders WHERE customer_id = c.id) >= 2
products priced above average: SELECT name FROM products WHERE price > (SELECT avg(price) FROM products)
products with a higher price than the Headset: >
  SELECT name FROM products WHERE price > (SELECT price FROM products WHERE name = 'Headset')
the cheapest product: SELECT name FROM products ORDER BY price LIMIT 1
which channel has the most orders: SELECT channel FROM orders GROUP BY 1 ORDER BY count(*) DESC LIMIT 1
the most common status: SELECT status FROM orders GROUP BY 1 ORDER BY count(*) DESC LIMIT 1
top 5 products by revenue: SELECT product, sum(revenue) FROM sales GROUP BY 1 ORDER BY 2 DESC LIMIT 5
top product by revenue in each category: >
  SELECT category, product, max(total)
  FROM (SELECT category, product, sum(revenue) AS total FROM sales GROUP BY 1, 2) GROUP BY 1
revenue last month: SELECT sum(revenue) FROM sales WHERE day LIKE '2025-05%'
revenue ytd: SELECT sum(revenue) FROM sales WHERE day >= '2025-01-01'
revenue in Q1 2025: SELECT sum(revenue) FROM sales WHERE day BETWEEN '2025-01-01' AND '2025-03-31'
revenue in Q4 last year: SELECT sum(revenue) FROM sales WHERE day BETWEEN '2024-10-01' AND '2024-12-31'
revenue last March: SELECT sum(revenue) FROM sales WHERE day BETWEEN '2025-03-01' AND '2025-03-31'
orders in the last week of March: SELECT count(*) FROM orders WHERE order_date BETWEEN '2025-03-25' AND '2025-03-31'
revenue in H1 last year: SELECT sum(revenue) FROM sales WHERE day BETWEEN '2024-01-01' AND '2024-06-30'
orders march 1-7: SELECT count(*) FROM orders WHERE order_date BETWEEN '2025-03-01' AND '2025-03-07'
orders since March 25: SELECT count(*) FROM orders WHERE order_date >= '2025-03-25'
revenue share by category: SELECT category, sum(revenue) / (SELECT sum(revenue) FROM sales) FROM sales GROUP BY 1
what share of orders are retail: SELECT avg(channel = 'retail') FROM orders
revenue / orders: SELECT sum(revenue) / (SELECT count(*) FROM orders) FROM sales
average revenue per month: SELECT sum(revenue) / count(DISTINCT substr(day, 1, 7)) FROM sales
average number of orders per customer: SELECT 1.0 * count(*) / (SELECT count(*) FROM customers) FROM orders
orders this year vs last year: SELECT count(*) FROM orders WHERE order_date >= '2024-01-01' GROUP BY substr(order_date, 1, 4)
revenue vs last month: SELECT sum(revenue) FROM sales WHERE day >= '2025-05-01' GROUP BY substr(day, 1, 7)
year over year growth in orders: >
  SELECT 1.0 * count(*) / lag(count(*)) OVER (ORDER BY substr(order_date, 1, 4)) - 1
  FROM orders GROUP BY substr(order_date, 1, 4)
products sorted by price, highest first: SELECT name FROM products
orders by channel as a pie chart: SELECT channel, count(*) FROM orders GROUP BY 1

number of border entries by province last 7 days: >
  SELECT province, count(*) FROM border_entries WHERE entry_date >= '2025-06-24' GROUP BY 1
3 products with the lowest revenue: SELECT product, sum(revenue) FROM sales GROUP BY 1 ORDER BY 2 LIMIT 3
sales overview last quarter: SELECT sum(revenue) FROM sales WHERE day BETWEEN '2025-01-01' AND '2025-03-31'
number of orders from 1 to 15 March 2025: >
  SELECT count(*) FROM orders WHERE order_date BETWEEN '2025-03-01' AND '2025-03-15'
customers with more than 100 orders: >
  SELECT name FROM customers c WHERE (SELECT count(*) FROM orders WHERE customer_id = c.id) > 100
# A follow-up to "revenue".
only Canada: >
  SELECT sum(revenue) FROM sales WHERE customer_id IN (SELECT id FROM customers WHERE country = 'Canada')
