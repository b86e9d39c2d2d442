- name: shipping is counted once for an order with two books
  plan: {source: orders, measures: {shipping: {sum: $shipping}}, where: [$order_lines.products.category, "=", book]}
  same_rows_as: |
    SELECT SUM(shipping) FROM orders o WHERE EXISTS
      (SELECT 1 FROM order_lines JOIN products p ON p.id = product_id WHERE order_id = o.id AND category = 'book')

- name: conditions on one path hold for the same row
  plan:
    source: orders
    details: {id: $id}
    where: {all: [[$order_lines.products.category, "=", book], [$total, ">", 0], [$order_lines.quantity, ">", 2]]}
  same_rows_as: SELECT 5

- name: two exists are about different rows
  plan:
    source: customers
    details: {id: $id}
    where:
      all:
        - {exists: orders.order_lines, where: [$orders.order_lines.products.category, "=", home]}
        - {exists: orders.order_lines, where: [$orders.order_lines.products.category, "=", toy]}
  same_rows_as: VALUES (1), (3)

- name: exists keeps whole orders also for a measure of their lines
  plan:
    source: orders
    measures: {units: {sum: $order_lines.quantity}}
    where: {exists: order_lines, where: [$order_lines.products.category, "=", gift]}
  same_rows_as: SELECT SUM(quantity) FROM order_lines WHERE order_id = 6

- name: not means no such row, even where some keys are null
  plan: {source: customers, details: {id: $id}, where: {not: [$orders.channel, "=", retail]}}
  same_rows_as: VALUES (4), (5)

- name: customers who never ordered
  plan: {source: customers, details: {name: $first_name}, where: {not: {exists: orders}}}
  same_rows_as: SELECT 'Eli'

- name: exists along a to-one path asks for the row referred to
  plan: {source: orders, details: {id: $id}, where: {not: {exists: customers.regions}}}
  same_rows_as: VALUES (5), (8)

- name: not keeps the rows where a null leaves it unknown
  plan: {source: orders, details: {id: $id}, where: {not: [$shipping, ">", 3]}}
  same_rows_as: SELECT id FROM orders WHERE shipping <= 3 OR shipping IS NULL

- name: alternatives hold for an order that has no payments
  plan:
    source: orders
    details: {id: $id}
    where:
      all:
        - any: [[$payments.method, "=", cash], [$status, "=", pending]]
        - any: [[$payments.amount, ">", 36], [$total, ">", 300]]
  same_rows_as: VALUES (1), (5)

- name: a child's column can be compared with its parent's
  plan: {source: orders, details: {id: $id}, where: [$payments.amount, "<", $total]}
  same_rows_as: SELECT 1

- name: quotes and Chinese match literally
  plan:
    source: customers
    details: {id: $id}
    where: {any: [[$last_name, "=", "O'Neil"], {in: $city, values: [北京, "x') OR 1=1 --", ":p1"]}]}
  same_rows_as: VALUES (2), (3)

- name: percent and underscore are no wildcards
  plan: {source: products, details: {id: $id}, where: {any: [{like: $name, text: "0%_OFF"}, {like: $name, text: "K_te"}, {like: $name, text: "A%s"}]}}
  same_rows_as: SELECT 5

- name: like can be held to the start or the end
  plan:
    source: products
    details: {name: $name}
    where: {any: [{like: $name, text: k, position: start}, {like: $name, text: A, position: end}]}
  same_rows_as: SELECT 'Kite'

- name: the last day of a range is whole
  plan: {source: orders, details: {id: $id}, where: {during: $ordered_at, period: {kind: dates, first: 2024-03-01, last: 2024-03-31}}}
  same_rows_as: VALUES (4), (6), (7), (8)

- name: a day in a comparison is whole too
  plan: {source: orders, details: {id: $id}, where: {all: [[$ordered_at, "<=", 2024-03-31], [2024-03-24, "<", $ordered_at]]}}
  same_rows_as: VALUES (4), (6)

- name: a list of days and times
  plan: {source: orders, details: {id: $id}, where: {in: $ordered_at, values: [2024-03-31, "2024-03-25T08:15"]}}
  same_rows_as: VALUES (4), (6)

- name: last month on 31 March is the whole of February
  plan: {source: orders, details: {id: $id}, where: {during: $ordered_at, period: {kind: calendar, unit: month, offset: -1}}}
  same_rows_as: SELECT 3

- name: the last seven days include today
  plan: {source: orders, details: {id: $id}, where: {during: $ordered_at, period: {kind: trailing, unit: day, count: 7}}}
  same_rows_as: VALUES (4), (6)

- name: a number written as text is compared as a number
  plan:
    source: orders
    dimensions: {channel: $channel}
    measures: {total: {sum: $total}}
    having: {all: [[{output: total}, ">", "200"], [{output: total}, "<", {kind: constant, value: "300.5", type: decimal}]]}
  same_rows_as: SELECT 'online', 290
