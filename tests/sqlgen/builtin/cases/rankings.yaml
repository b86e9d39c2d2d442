- ask: ["revenue by product, top 2", top 2 products by revenue, 2 best products by sales]
  same_rows_as: |
    SELECT name, SUM(quantity * unit_price) FROM order_lines l
    JOIN products p ON p.id = l.product_id GROUP BY p.id ORDER BY 2 DESC LIMIT 2
  chart: bar
- ask: [which channel has the most orders and how many, top channel by orders, top 1 channel by number of orders]
  same_rows_as: SELECT channel, COUNT(*) FROM orders GROUP BY 1 ORDER BY 2 DESC LIMIT 1
- ask: [bottom 2 channels by orders, "orders by channel, bottom 2"]
  same_rows_as: SELECT channel, COUNT(*) FROM orders GROUP BY 1 ORDER BY 2 LIMIT 2
  reading: no rows are left out
- ask: which month had the highest total
  same_rows_as: VALUES ('2024-04')
- name: orders without a region are not a top region
  ask: top 1 region by total
  same_rows_as: VALUES ('North', 235.0)
- ask: [top product by revenue in each category, top 1 product by revenue per category]
  same_rows_as: |
    VALUES ('Atlas', 'book', 340.0), ('Desk Lamp', 'home', 270.0), ('Kite', 'toy', 90.0),
      ('50%_off voucher', 'gift', 5.0)
- name: a list shows the figure that it is ranked by
  ask: [2 products with the lowest revenue, which 2 products have the least revenue]
  same_rows_as: |
    SELECT name, SUM(quantity * unit_price) FROM order_lines JOIN products p ON p.id = product_id
    GROUP BY p.id ORDER BY 2 LIMIT 2
- ask: the 2 cheapest products
  same_rows_as: SELECT name, price FROM products ORDER BY price LIMIT 2
- name: named columns are all that is shown
  ask: names of the 2 cheapest products
  same_rows_as: SELECT name FROM products ORDER BY price LIMIT 2
