- name: a share is of all groups, also those that having and top leave out
  plan:
    source: orders
    dimensions: {channel: $channel}
    measures: {share: {share: {sum: $total}}}
    having: [{output: share}, "<", 0.4]
    top: {count: 1, by: share}
  same_rows_as: SELECT 'online', 290 / 765.0

- name: a share of distinct values is of the distinct whole
  plan: {source: orders, dimensions: {channel: $channel}, measures: {share: {share: {count_distinct: $customer_id}}}}
  same_rows_as: VALUES ('online', 0.75), ('retail', 0.75), ('wholesale', 0.25)

- name: a share of overlapping groups is of each row once
  plan: {source: orders, dimensions: {method: $payments.method}, measures: {share: {share: {count: ""}}}}
  notes: overlap
  same_rows_as: VALUES ('card', 0.375), ('cash', 0.375), (NULL, 0.375)

- name: a share within a dimension matches its null group too
  plan:
    source: orders
    dimensions: {city: $customers.city, status: $status}
    measures: {share: {share: {sum: $total}, within: [city]}}
    order: [{by: city}, {by: status}]
  same_rows_as: |
    SELECT city, status, SUM(total) / SUM(SUM(total)) OVER (PARTITION BY city)
    FROM orders LEFT JOIN customers c ON c.id = customer_id GROUP BY 1, 2 ORDER BY 1 NULLS LAST, 2

- name: the month before a gap is empty, not the row above
  plan:
    source: orders
    dimensions: {month: {of: $ordered_at, grain: month}}
    measures: {before: {shift: {sum: $total}}, n: {shift: {count: ""}}}
  same_rows_as: |
    VALUES ('2023-11', NULL, 0), ('2024-01', NULL, 0), ('2024-02', 65, 1), ('2024-03', 20, 1), ('2024-04', 270, 4)

- name: growth reaches back before the period
  plan:
    source: orders
    dimensions: {month: {of: $ordered_at, grain: month}}
    measures: {growth: [[{sum: $total}, "-", {shift: {sum: $total}}], /, {shift: {sum: $total}}]}
    where: {all: [{during: $ordered_at, period: {kind: dates, first: 2024-03-01}}, [$total, ">", 15]]}
  same_rows_as: VALUES ('2024-03', 12), ('2024-04', 50 / 260.0)

- name: each group has its own earlier bucket
  plan:
    source: orders
    dimensions: {quarter: {of: $ordered_at, grain: quarter}, year: {of: $ordered_at, grain: year}, channel: $channel}
    measures: {before: {shift: {sum: $order_lines.quantity}}, paid: {shift: {sum: $payments.amount}}}
    where: [$ordered_at, ">=", 2024-01-01]
  same_rows_as: |
    VALUES ('2024-Q1', '2024', 'online', NULL, NULL), ('2024-Q1', '2024', 'retail', 6, 100),
      ('2024-Q2', '2024', 'wholesale', NULL, NULL)

- name: a month before the 31st is the last day of February
  plan:
    source: orders
    dimensions: {day: {of: $ordered_at, grain: day}}
    measures: {before: {shift: {sum: $total}, unit: month}}
    having: {not: {is_null: {output: before}}}
  same_rows_as: VALUES ('2024-03-31', 20), ('2024-04-01', 90)

- name: the week before
  plan:
    source: orders
    dimensions: {week: {of: $ordered_at, grain: week}}
    measures: {before: {shift: {sum: $total}}}
    top: {count: 2, by: before}
    order: [{by: week}]
  same_rows_as: VALUES ('2024-03-25', 10), ('2024-04-01', 170)

- name: the period before a whole month is a whole month
  plan:
    source: orders
    measures: {now: {sum: $total}, before: {shift: {sum: $total}}, twice: {shift: {sum: $total}, count: 2}}
    where: {during: $ordered_at, period: {kind: dates, first: 2024-04-01, last: 2024-04-30}}
  same_rows_as: SELECT 310, 270, 20

- name: a group that only the earlier period has is kept
  plan:
    source: orders
    dimensions: {status: $status}
    measures: {now: {count: ""}, before: {shift: {count: ""}}}
    where: {during: $ordered_at, period: {kind: calendar, unit: month}}
  same_rows_as: VALUES ('delivered', 3, 0), ('pending', 1, 0), ('returned', 0, 1)

- name: only the period of the measured table moves
  plan:
    source: orders
    measures: {before: {shift: {sum: $total}}}
    where:
      all:
        - {during: $ordered_at, period: {kind: calendar, unit: month}}
        - {during: $customers.signed_up, period: {kind: calendar, unit: year, offset: -1}}
  same_rows_as: SELECT 20

- name: an earlier share is of the earlier whole
  plan:
    source: orders
    dimensions: {channel: $channel}
    measures: {before: {shift: {share: {sum: $total}}}}
    where: {during: $ordered_at, period: {kind: calendar, unit: month, offset: 1}}
  same_rows_as: VALUES ('online', 225 / 270.0), ('retail', 45 / 270.0), ('wholesale', NULL)

- name: rows above the average
  plan:
    source: products
    details: {name: $name}
    where: [$price, ">", {scalar: {source: products, measures: {mean: {avg: $price}}}}]
  same_rows_as: SELECT name FROM products WHERE price > (SELECT AVG(price) FROM products)

- name: one value serves in measures and in having
  plan:
    source: orders
    dimensions: {channel: $channel}
    measures: {over: [{max: $total}, "-", {scalar: {source: payments, measures: {most: {max: $amount}}}}]}
    having: [{count: ""}, "<", {scalar: {source: regions, measures: {n: {count: ""}}}}]
  same_rows_as: SELECT 'wholesale', 175

- name: single values alone make one row
  plan: {source: orders, measures: {n: {scalar: {source: regions, measures: {n: {count: ""}}}}}}
  same_rows_as: SELECT 3

- name: the first of a ranking is one value
  plan:
    source: orders
    details: {id: $id}
    where: [$channel, "=", {scalar: {source: orders, dimensions: {c: $channel}, measures: {t: {sum: $total}}, top: {count: 1, by: t}}}]
  same_rows_as: SELECT 5

- name: not among is not emptied by a null
  plan: {source: customers, details: {id: $id}, where: {not: {among: $id, plan: {source: orders, details: {c: $customer_id}}}}}
  same_rows_as: SELECT 5

- name: among the top of a ranking
  plan:
    source: orders
    measures: {n: {count: ""}}
    where: {among: $channel, plan: {source: orders, dimensions: {c: $channel}, measures: {t: {sum: $total}}, top: {count: 2, by: t}}}
  same_rows_as: SELECT 4

- name: an average of monthly totals
  plan:
    steps: {months: {source: orders, dimensions: {month: {of: $ordered_at, grain: month}}, measures: {total: {sum: $total}}}}
    source: months
    measures: {mean: {avg: $total}, last: {max: $month}}
  same_rows_as: SELECT 153, '2024-04'

- name: steps build on each other, and their days are dates
  plan:
    steps:
      days: {source: orders, dimensions: {day: {of: $ordered_at, grain: day}}, measures: {total: {sum: $total}}}
      months: {source: days, dimensions: {month: {of: $day, grain: month}}, measures: {best: {max: $total}}}
    source: months
    details: {month: $month}
    where: [$best, ">", {scalar: {source: days, measures: {mean: {avg: $total}}}}]
  same_rows_as: VALUES ('2023-11'), ('2024-03'), ('2024-04')

- name: customers with several orders are counted apart from their namesakes
  plan:
    steps: {buyers: {source: orders, dimensions: {name: {of: $customers.first_name, keys: [$customer_id]}}, measures: {n: {count: ""}}}}
    source: buyers
    measures: {n: {count: ""}}
    where: [$n, ">", 1]
  same_rows_as: SELECT 3

- name: empty groups are kept, under the filters on their own table
  plan:
    source: orders
    dimensions: {id: $customers.id}
    measures: {n: {count: ""}, total: {sum: $total}}
    where: {all: [[$channel, "=", online], {exists: order_lines}, [$customers.city, "!=", Cork]]}
    having: [{output: total}, "<", 100]
    keep_empty: true
  same_rows_as: VALUES (3, 1, 90), (4, 0, 0), (5, 0, 0)

- name: the fewest can be none
  plan:
    source: regions
    dimensions: {region: $name}
    measures: {n: {count: customers.orders}}
    top: {count: 1, by: n, descending: false}
    keep_empty: true
  same_rows_as: SELECT 'Islands', 0

- name: ranges are shown by their lower ends, lowest first
  plan: {source: orders, dimensions: {range: {of: [$total, "-", 50], bin_width: 50}}, measures: {n: {count: ""}}}
  same_rows_as: VALUES (-50, 3), (0, 2), (50, 2), (250, 1)

- name: a value on the edge of a fractional range starts it
  plan: {source: orders, details: {range: {of: [$shipping, /, 10], bin_width: 0.1}}, where: [$id, "=", 6]}
  same_rows_as: SELECT 0.3

- name: months of the year and hours of the day run in their own order
  plan:
    source: orders
    dimensions: {month: {of: $ordered_at, grain: month_of_year}, hour: {of: $ordered_at, grain: hour_of_day}}
    where: [$channel, "=", retail]
  same_rows_as: VALUES ('February', 23), ('March', 8), ('March', 16), ('November', 9)

- name: a hidden measure ranks and is not shown
  plan: {source: orders, dimensions: {channel: $channel}, measures: {n: {of: {count: ""}, hidden: true}}, top: {count: 2, by: n}, order: [{by: channel}]}
  same_rows_as: VALUES ('online'), ('retail')

- name: a hidden detail sorts and is not shown
  plan: {source: products, details: {name: $name, price: {of: $price, hidden: true}}, order: [{by: price, descending: true}], limit: 2}
  same_rows_as: VALUES ('Desk Lamp'), ('Atlas')

- name: fiscal quarters are named by the year in which their year ends
  plan:
    source: orders
    dimensions: {year: {of: $ordered_at, grain: year, year_start: 2}, quarter: {of: $ordered_at, grain: quarter, year_start: 2}}
    measures: {total: {sum: $total}, before: {shift: {sum: $total}}}
  same_rows_as: VALUES ('FY2024', 'FY2024-Q4', 165, NULL), ('FY2025', 'FY2025-Q1', 600, 165)

- name: a fiscal year ends with the last hour of its last month
  plan:
    source: orders
    dimensions: {year: {of: $ordered_at, grain: year, year_start: 4}}
    measures: {total: {sum: $total}, before: {shift: {sum: $total}}}
  same_rows_as: VALUES ('FY2024', 455, NULL), ('FY2025', 310, 455)

- name: the fiscal year before this one
  plan:
    source: orders
    measures: {total: {sum: $total}, before: {shift: {sum: $total}}}
    where: {during: $ordered_at, period: {kind: calendar, unit: year, year_start: 3}}
  same_rows_as: SELECT 580, 185
