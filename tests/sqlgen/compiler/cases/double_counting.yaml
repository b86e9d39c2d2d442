- name: an order with three lines and two payments is totalled once
  plan:
    source: orders
    measures: {total: {sum: $total}, units: {sum: $order_lines.quantity}, paid: {sum: $payments.amount}}
    where: [$id, "=", 1]
  same_rows_as: SELECT 100, 6, 100

- name: measures of three tables are combined by group
  plan:
    source: orders
    dimensions: {channel: $channel}
    measures: {total: {sum: $total}, units: {sum: $order_lines.quantity}, paid: {count: payments}}
  same_rows_as: |
    SELECT channel, SUM(total),
      SUM((SELECT SUM(quantity) FROM order_lines WHERE order_id = o.id)),
      SUM((SELECT COUNT(*) FROM payments WHERE order_id = o.id))
    FROM orders o GROUP BY 1 ORDER BY 2 DESC

- name: null groups of two tables meet, and a group that one lacks counts 0
  plan:
    source: customers
    dimensions: {city: $city}
    measures: {customers: {count: ""}, orders: {count: orders}, units: {sum: $orders.order_lines.quantity}}
    order: [{by: city}]
  same_rows_as: |
    VALUES ('Cork', 1, 2, 4), ('New York', 1, 0, NULL), ('Oslo', 2, 3, 22), ('北京', 1, 2, 4), (NULL, 0, 1, 1)

- name: rows with no key fall in a null group
  plan: {source: orders, dimensions: {region: $customers.regions.name}, measures: {orders: {count: ""}}}
  same_rows_as: VALUES ('South', 4), ('North', 2), (NULL, 2)

- name: a product of columns of two tables is summed at the finer one
  plan:
    source: products
    dimensions: {category: $category}
    measures: {list_value: {sum: [$order_lines.quantity, "*", $price]}}
  same_rows_as: |
    SELECT category, SUM(quantity * price) FROM order_lines JOIN products p ON p.id = product_id
    GROUP BY 1 ORDER BY 2 DESC

- name: an order with two books counts once among books
  plan:
    source: orders
    dimensions: {category: $order_lines.products.category}
    measures: {orders: {count: ""}, average: {avg: $total}, largest: {max: $total}, buyers: {count_distinct: $customer_id}}
  notes: overlap
  same_rows_as: |
    SELECT category, COUNT(*), AVG(total), MAX(total), COUNT(DISTINCT customer_id)
    FROM orders JOIN (SELECT DISTINCT order_id, category FROM order_lines JOIN products p ON p.id = product_id)
    ON order_id = id GROUP BY 1 ORDER BY 2 DESC, 1

- name: a sum may be split through a link table
  plan:
    source: order_lines
    dimensions: {tag: $products.product_tags.tags.name}
    measures: {units: {sum: $quantity}}
  notes: overlap
  same_rows_as: VALUES ('bestseller', 27), ('outdoor', 9), ('seasonal', 9), (NULL, 4)

- name: a filter on a to-many dimension's path restricts its rows
  plan:
    source: orders
    dimensions: {method: $payments.method}
    measures: {orders: {count: ""}, large: {count: "", where: [$payments.amount, ">", 62]}}
    where: [$payments.amount, ">", 50]
  notes: overlap
  same_rows_as: SELECT 'card', 3, 2

- name: a parent is counted once however many children lead to it
  plan: {source: orders, dimensions: {channel: $channel}, measures: {customers: {count: customers}}, where: [$total, ">", 0]}
  notes: overlap
  same_rows_as: SELECT channel, COUNT(DISTINCT customer_id) FROM orders GROUP BY 1 ORDER BY 2 DESC, 1

- name: two customers with one name stay apart
  plan:
    source: orders
    dimensions:
      customer: {of: {kind: concat, parts: [$customers.first_name, $customers.last_name]}, keys: [$customers.id]}
    measures: {total: {sum: $total}}
  same_rows_as: |
    SELECT first_name || ' ' || last_name, SUM(total) FROM orders LEFT JOIN customers c ON c.id = customer_id
    GROUP BY c.id ORDER BY 2 DESC

- name: one of four is a quarter, and a zero divisor gives null
  plan:
    source: orders
    measures:
      share: [{count: "", where: [$status, "=", returned]}, /, {count: ""}]
      undefined: [{count: ""}, /, {count: "", where: [$status, "=", lost]}]
      shipping: {avg: $shipping}
    where: [$channel, "=", retail]
  same_rows_as: SELECT 0.25, NULL, 10 / 3.0

- name: arithmetic keeps its grouping across tables
  plan:
    source: orders
    measures: {odd: [[{sum: $total}, "-", [{sum: $payments.amount}, "-", -5]], /, [{count: ""}, "*", 2]]}
  same_rows_as: SELECT (765 - (345 + 5)) / 16.0
