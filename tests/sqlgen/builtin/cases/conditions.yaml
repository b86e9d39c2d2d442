- ask:
    - how many orders where channel is wholesale or status is returned
    - number of wholesale or returned orders
  same_rows_as: SELECT COUNT(*) FROM orders WHERE channel = 'wholesale' OR status = 'returned'
- ask:
    - products whose name contains "book"
    - products with "book" in their name
  same_rows_as: SELECT 'Cookbook'
- ask: names of products that start with the letter K
  same_rows_as: SELECT 'Kite'
- ask:
    - how many products cost more than 40 or less than 8
    - how many products have a price not between 8 and 40
  same_rows_as: SELECT 2
- ask:
    - products with a price of 30 or more
    - products more expensive than 25
    - products with a higher price than the Cookbook
    - products priced above average
    - Which products have a price greater than the average price?
  same_rows_as: SELECT name FROM products WHERE price >= 30
- ask: products with a price above the average price of books
  same_rows_as: SELECT name FROM products WHERE price > 25
- ask:
    - customers with no orders
    - customers without orders
    - Which customers have not placed any order?
  same_rows_as: SELECT 'Eli Marsh'
- ask:
    - how many customers have orders
    - how many customers placed at least one order
  same_rows_as: SELECT COUNT(DISTINCT customer_id) FROM orders
- name: what follows the table is denied with it
  ask: how many customers have no orders in March
  same_rows_as: SELECT 2
- ask:
    - how many orders include a book and a toy
    - how many orders have both books and toys
  same_rows_as: SELECT 2
- ask: Which statuses have both retail and online orders?
  same_rows_as: SELECT 'delivered'
- name: a channel with a returned order is out, whatever its other orders are
  ask: Which channels have delivered orders but not returned orders?
  same_rows_as: SELECT 'online'
- ask:
    - how many customers have more than 1 order
    - number of customers with two or more orders
  same_rows_as: SELECT 3
- ask: revenue by city for customers with more than 1 order
  same_rows_as: |
    SELECT city, SUM(quantity * unit_price) FROM order_lines l JOIN orders o ON o.id = l.order_id
    JOIN customers c ON c.id = o.customer_id WHERE c.id IN (1, 2, 3) GROUP BY 1
- ask: categories with an average price above 20
  same_rows_as: SELECT category FROM products GROUP BY 1 HAVING AVG(price) > 20
- ask:
    - how many orders have shipping
    - how many orders where shipping is not empty
  same_rows_as: SELECT COUNT(shipping) FROM orders
