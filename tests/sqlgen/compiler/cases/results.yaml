- name: dimensions alone give distinct values with null last
  plan: {source: customers, dimensions: {region: $regions.name}}
  same_rows_as: VALUES ('North'), ('South'), (NULL)

- name: a time series is oldest first
  plan: {source: orders, dimensions: {channel: $channel, quarter: {of: $ordered_at, grain: quarter}}, measures: {n: {count: ""}}}
  same_rows_as: |
    VALUES ('retail', '2023-Q4', 1), ('online', '2024-Q1', 3), ('retail', '2024-Q1', 3), ('wholesale', '2024-Q2', 1)

- name: weekdays start on Monday
  plan: {source: orders, dimensions: {day: {of: $ordered_at, grain: weekday}}, measures: {n: {count: ""}}}
  same_rows_as: VALUES ('Monday', 2), ('Thursday', 1), ('Friday', 1), ('Saturday', 1), ('Sunday', 3)

- name: ties in a ranking go by the dimension
  plan: {source: order_lines, dimensions: {product: $products.name}, measures: {n: {count: ""}}, top: {count: 2, by: n}}
  same_rows_as: VALUES ('Kite', 4), ('Atlas', 3)

- name: the bottom of a ranking skips nulls
  plan: {source: orders, dimensions: {status: $status}, measures: {s: {sum: $shipping}}, top: {count: 1, by: s, descending: false}}
  same_rows_as: SELECT 'pending', 18

- name: order sorts what top has kept
  plan:
    source: orders
    dimensions: {month: {of: $ordered_at, grain: month}}
    measures: {total: {sum: $total}}
    top: {count: 3, by: total}
    order: [{by: month}]
    limit: 2
  same_rows_as: VALUES ('2023-11', 100), ('2024-03', 270)

- name: top ranks within each value of per, after having
  plan:
    source: order_lines
    dimensions: {channel: $orders.channel, product: $products.name}
    measures: {units: {sum: $quantity}}
    having: [{output: units}, "<", 10]
    top: {count: 1, by: units, per: [channel]}
  same_rows_as: VALUES ('online', 'Desk Lamp', 6), ('retail', 'Kite', 6), ('wholesale', 'Kite', 3)

- name: having can test an aggregate that is not shown
  plan: {source: customers, dimensions: {city: $city}, measures: {n: {count: ""}}, having: [{count: orders}, "=", 0]}
  same_rows_as: SELECT 'New York', 1

- name: having reads the latest time as a day
  plan: {source: orders, dimensions: {channel: $channel}, having: [{max: $ordered_at}, "<=", 2024-03-31]}
  same_rows_as: VALUES ('online'), ('retail')

- name: details can be ranked within a column
  plan: {source: orders, details: {channel: $channel, total: $total, city: $customers.city}, top: {count: 1, by: total, per: [channel]}}
  same_rows_as: VALUES ('online', 135, 'Oslo'), ('retail', 100, 'Oslo'), ('wholesale', 310, 'Oslo')

- name: details keep equal rows
  plan: {source: customers, details: {name: $first_name}, order: [{by: name}], limit: 3}
  same_rows_as: VALUES ('Ada'), ('Ada'), ('Ben')

- name: one time less another is days
  plan: {source: orders, measures: {wait: {min: [$ordered_at, "-", $customers.signed_up]}}, where: [$ordered_at, ">", $customers.signed_up]}
  same_rows_as: SELECT 32

- name: names of other columns do not change the meaning
  plan:
    source: orders
    dimensions: {status: $channel}
    measures: {total: {count: ""}, channel: {sum: $total}}
    where: [$total, ">", 15]
    having: [{output: total}, ">", 1]
    order: [{by: channel}]
  same_rows_as: VALUES ('retail', 3, 155), ('online', 3, 290)

- name: names that differ only in case stay apart
  plan:
    source: orders
    dimensions: {N: $channel}
    measures: {n: {sum: $order_lines.quantity}, place: {count: ""}}
    top: {count: 2, by: place}
    order: [{by: n, descending: true}]
  same_rows_as: VALUES ('retail', 11, 4), ('online', 7, 3)

- name: a total over no rows is one row
  plan: {source: orders, measures: {n: {count: ""}, paid: {sum: $payments.amount}}, where: [$id, "<", 0]}
  same_rows_as: SELECT 0, NULL

- name: a dimension may hold constants, a joined name and a difference of dates
  plan:
    source: orders
    dimensions:
      who: {kind: concat, parts: [$customers.first_name, $customers.regions.name, $customers.id]}
      taxed: [[$total, "*", 1.25], "-", -2]
    measures: {days: {avg: [$ordered_at, "-", {kind: constant, type: date, value: 2024-03-24}]}}
    where: {all: [{in: $id, values: [5, 8]}, [$total, ">", [300, "*", [200, "/", 60000]]]]}
    having: [[{count: ""}, "*", [30000, "*", 30000]], ">", 0]
  same_rows_as: VALUES ('Dana 4', 389.5, 8), (NULL, 14.5, 16.75 / 24)

- name: the times and texts of three tables stand side by side
  plan:
    source: orders
    measures: {last: {max: $ordered_at}, method: {min: $payments.method}, day: {min: $customers.signed_up}, units: {sum: $order_lines.quantity}}
  same_rows_as: SELECT '2024-04-01 00:00:00', 'card', '2022-05-01', 31

- name: a grouped column can be measured against one value
  plan:
    source: products
    dimensions: {over: {of: [$price, "-", {scalar: {source: products, measures: {m: {avg: $price}}}}], bin_width: 20}}
    measures: {n: {count: ""}}
  same_rows_as: VALUES (-20, 3), (0, 1), (20, 1)

- name: a time is among days if its day is
  plan:
    source: orders
    details: {id: $id}
    where: {among: $ordered_at, plan: {source: customers, details: {day: $signed_up}}}
  same_rows_as: SELECT 3
