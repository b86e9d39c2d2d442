- ask: [how many retail orders, number of orders where channel is retail, orders in the RETAIL channel, "how many orders with channel = 'retail'"]
  same_rows_as: SELECT COUNT(*) FROM orders WHERE channel = 'retail'
- ask: [total shipping for online and wholesale orders, total shipping for online or wholesale, "total shipping, except retail"]
  same_rows_as: SELECT SUM(shipping) FROM orders WHERE channel <> 'retail'
- ask: how many delivered online orders
  same_rows_as: SELECT COUNT(*) FROM orders WHERE channel = 'online' AND status = 'delivered'
- ask: [revenue from books, book revenue, revenue for the book category]
  same_rows_as: SELECT SUM(quantity * unit_price) FROM order_lines WHERE product_id IN (1, 2)
- ask: [revenue in Oslo, revenue from customers in oslo]
  same_rows_as: |
    SELECT SUM(quantity * unit_price) FROM order_lines
    WHERE order_id IN (SELECT id FROM orders WHERE customer_id IN (1, 4))
- ask: [number of orders for O'Neil, how many orders did Ben O’Neil have]
  same_rows_as: SELECT COUNT(*) FROM orders WHERE customer_id = 2
- ask: orders in 北京
  same_rows_as: SELECT COUNT(*) FROM orders WHERE customer_id = 3
- ask: revenue for 50%_off voucher
  same_rows_as: SELECT SUM(quantity * unit_price) FROM order_lines WHERE product_id = 5
- ask: [customers in New York, list customers from new york]
  same_rows_as: SELECT 'Eli Marsh'
- name: shipping is counted once for an order with two books
  ask: total shipping for orders that include a book
  same_rows_as: |
    SELECT SUM(shipping) FROM orders
    WHERE id IN (SELECT order_id FROM order_lines WHERE product_id IN (1, 2))
- ask: [how many orders with total over 90, number of orders where total > 90, how many orders have a total of at least $100]
  same_rows_as: SELECT COUNT(*) FROM orders WHERE total > 90
- ask: [orders with total between 20 and 90 by channel, orders by channel with total >= 20 and <= 90]
  same_rows_as: SELECT channel, COUNT(*) FROM orders WHERE total BETWEEN 20 AND 90 GROUP BY 1
- ask: how many orders without shipping
  same_rows_as: SELECT COUNT(*) FROM orders WHERE shipping IS NULL
- ask: ["channels with more than 2 orders, with counts", orders by channel with at least three orders]
  same_rows_as: SELECT channel, COUNT(*) FROM orders GROUP BY 1 HAVING COUNT(*) > 2
