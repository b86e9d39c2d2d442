# What a model might write, and reference SQL for what it means. Today is 2024-03-31.
- name: a metric, ranked over a join
  form:
    measures: [{name: revenue, function: metric, of: order_lines.revenue}]
    group_by: [{column: products.category}]
    sort_by: revenue
    descending: true
    limit: 2
  same_rows_as: |
    SELECT category, SUM(quantity * unit_price) FROM order_lines JOIN products p ON p.id = product_id
    GROUP BY 1 ORDER BY 2 DESC LIMIT 2

- name: a metric written as if it were a column
  form:
    measures: [{name: revenue, function: sum, of: order_lines.revenue}]
  same_rows_as: SELECT SUM(quantity * unit_price) FROM order_lines

- name: measures of three tables are each counted once
  form:
    measures:
      - {name: total, function: sum, of: orders.total}
      - {name: units, function: sum, of: order_lines.quantity}
      - {name: paid, function: sum, of: payments.amount}
    filters: [{column: orders.id, operator: is, values: ["1"]}]
  same_rows_as: SELECT 100, 6, 100

- name: a measure of another table keeps the rows that refer to nothing
  form:
    measures:
      - {name: customers, function: count, of: customers}
      - {name: orders, function: count, of: orders}
  same_rows_as: SELECT 5, 8

- name: a filter on lines does not repeat their order
  form:
    measures: [{name: shipping, function: sum, of: orders.shipping}]
    filters: [{column: products.category, operator: is, values: [BOOK]}]
  same_rows_as: |
    SELECT SUM(shipping) FROM orders WHERE id IN (SELECT order_id FROM order_lines WHERE product_id IN (1, 2))

- name: customers who share a name stay apart
  form:
    measures: [{name: spent, function: sum, of: orders.total}]
    group_by: [{column: customers}]
  same_rows_as: |
    SELECT first_name || ' ' || last_name, SUM(total) FROM orders
    LEFT JOIN customers c ON c.id = customer_id GROUP BY c.id ORDER BY 2 DESC

- name: also when grouped by the columns of their name
  form:
    measures: [{name: spent, function: sum, of: orders.total}]
    group_by: [{column: customers.first_name}, {column: customers.last_name}]
  same_rows_as: |
    SELECT first_name, last_name, SUM(total) FROM orders
    LEFT JOIN customers c ON c.id = customer_id GROUP BY c.id ORDER BY 3 DESC

- name: months of a year
  form:
    measures: [{name: orders, function: count, of: orders}]
    group_by: [{column: orders.ordered_at, grain: month}]
    filters: [{column: orders.ordered_at, operator: during, values: [2024]}]
  same_rows_as: |
    SELECT substr(ordered_at, 1, 7), COUNT(*) FROM orders WHERE ordered_at >= '2024-01' GROUP BY 1 ORDER BY 1

- name: last month is the whole of February
  form:
    list_columns: [orders.id]
    filters: [{column: orders.ordered_at, operator: during, values: [last month]}]
  same_rows_as: SELECT 3

- name: a comparison with a day takes in its evening
  form:
    list_columns: [orders.id]
    filters:
      - {column: orders.ordered_at, operator: ">", values: ["2024-03-24"]}
      - {column: orders.ordered_at, operator: "<=", values: ["2024-03-31"]}
    sort_by: orders.id
  same_rows_as: SELECT 4 UNION ALL SELECT 6

- name: a share of hidden measures is a fraction
  form:
    measures:
      - {name: pending share, function: formula, of: pending / all}
      - name: pending
        function: count
        of: orders
        hidden: true
        filters: [{column: orders.status, operator: is, values: [pending]}]
      - {name: all, function: count, of: orders, hidden: true}
  same_rows_as: SELECT 0.25

- name: arithmetic is done at the finer of its tables
  form:
    measures: [{name: given, function: sum, of: "(products.price-order_lines.unit_price)*order_lines.quantity + 0.5"}]
  same_rows_as: |
    SELECT SUM((price - unit_price) * quantity + 0.5) FROM order_lines JOIN products p ON p.id = product_id

- name: a filter on a measure keeps groups
  form:
    measures: [{name: n, function: count, of: orders, hidden: true}]
    group_by: [{column: orders.channel}]
    filters: [{column: n, operator: ">=", values: [3]}]
    sort_by: orders.channel
  same_rows_as: SELECT channel FROM orders GROUP BY 1 HAVING COUNT(*) >= 3 ORDER BY 1

- name: the best within each group
  form:
    measures: [{name: total, function: sum, of: orders.total}]
    group_by: [{column: orders.channel}, {column: orders.status}]
    sort_by: total
    descending: true
    limit: 1
    limit_per: orders.channel
  same_rows_as: |
    VALUES ('online', 'delivered', 200), ('retail', 'delivered', 145), ('wholesale', 'pending', 310)

- name: customers with no order in a period
  form:
    list_columns: [customers.id]
    filters:
      - {column: orders, operator: has_no_rows}
      - {column: orders.ordered_at, operator: during, values: [2024-03]}
    sort_by: customers.id
  same_rows_as: SELECT 4 UNION ALL SELECT 5

- name: a listing has a row for each of its finest table's
  form:
    list_columns: [customers.city, orders.total]
    sort_by: orders.total
    descending: true
    limit: 2
  same_rows_as: SELECT city, total FROM orders JOIN customers c ON c.id = customer_id ORDER BY 2 DESC LIMIT 2

- name: values with quotes, wildcards and Chinese match literally
  form:
    measures:
      - {name: a, function: count, of: customers, filters: [{column: customers.last_name, operator: is, values: ["o'neil"]}]}
      - {name: b, function: count, of: customers, filters: [{column: customers.city, operator: is_not, values: [北京, Oslo]}]}
      - {name: c, function: count, of: customers, filters: [{column: products.name, operator: contains, values: ["%_off"]}]}
      - {name: d, function: count, of: customers, filters: [{column: customers.region_id, operator: is_empty}]}
  same_rows_as: SELECT 1, 2, 1, 1

- name: a named key chooses between two ways
  form:
    measures: [{name: flights, function: count, of: flights}]
    group_by: [{column: airports.city via flights.destination_id}]
    filters:
      - {column: airports.city via origin_id, operator: is, values: [Oslo]}
      - {column: flights.is_late, operator: is, values: ["false"]}
  same_rows_as: SELECT 'Cork', 1

- name: a named key joins a table to itself
  form:
    measures: [{name: reports, function: count, of: staff}]
    group_by: [{column: staff.name via staff.boss_id}]
    filters: [{column: staff.boss_id, operator: is_not_empty}]
  same_rows_as: VALUES ('Kim', 2), ('Lou', 1)

- name: awkward names and a 64-bit id
  form:
    measures: [{name: 利润, function: sum, of: Order Items.销售额 - Order Items.net-cost (€)}]
    group_by: [{column: '"order items"."group"'}, {column: 'Order Items.a"b'}]
    filters: [{column: Order Items.id, operator: is, values: ["9007199254740993"]}]
  same_rows_as: SELECT 'a', 'x', 6
