- plan: {source: orders, dimensions: {c: $order_lines.products.category}, measures: {t: {sum: $total}}}
  reason: DOUBLE_COUNTING
  saying: split the sum of "total" by "category".*"order_lines"
- plan: {source: orders, dimensions: {m: $payments.method}, measures: {u: {sum: $order_lines.quantity}}}
  reason: DOUBLE_COUNTING
  saying: several rows of "payments"
- plan: {source: orders, measures: {u: {sum: $order_lines.quantity, root: ""}}}
  reason: DOUBLE_COUNTING
  saying: Start from "order_lines"
- plan: {source: orders, details: {m: $payments.method}}
  reason: DOUBLE_COUNTING
  saying: Start from "payments"
- {plan: {source: orders}, saying: asks for nothing}
- {plan: {source: sales, measures: {n: {count: ""}}}, saying: no table "sales"}
- {plan: {source: orders, details: {x: $churn}}, saying: no column "churn"}
- {plan: {source: orders, details: {x: $id}, measures: {n: {count: ""}}}, saying: not both}
- {plan: {source: orders, dimensions: {n: $id}, measures: {n: {count: ""}}}, saying: Two columns}
- {plan: {source: orders, dimensions: {n: 1}}, saying: reads nothing}
- {plan: {source: orders, dimensions: {n: {count: ""}}}, saying: about single rows}
- {plan: {source: orders, dimensions: {n: {of: $channel, grain: year}}}, saying: not a date column}
- {plan: {source: orders, measures: {n: $total}}, saying: must be an aggregate}
- {plan: {source: orders, measures: {n: {sum: $channel}}}, saying: not a number}
- {plan: {source: orders, measures: {n: {kind: aggregate, function: sum}}}, saying: Give it a field}
- {plan: {source: orders, details: {x: [$channel, "*", 2]}}, saying: not a number}
- {plan: {source: orders, details: {x: $id}, order: [{by: y}]}, saying: can name only "x"}
- {plan: {source: orders, details: {x: $id}, where: [{count: ""}, ">", 1]}, saying: having}
- {plan: {source: orders, dimensions: {x: $id}, having: [$total, ">", 1]}, saying: to where}
- {plan: {source: orders, dimensions: {x: $id}, having: {exists: payments}}, saying: to where}
- {plan: {source: orders, details: {x: $id}, where: [$total, ">", lots]}, saying: not a number}
- {plan: {source: orders, details: {x: $id}, where: [$total, ">", "1e999"]}, saying: not a number}
- {plan: {source: orders, details: {x: $id}, where: [$channel, ">", 5]}, saying: is text}
- {plan: {source: orders, details: {x: $id}, where: [$ordered_at, "=", 2024]}, saying: not a date}
- {plan: {source: orders, details: {x: $id}, where: [$channel, "=", "a\0"]}, saying: null character}
- plan: {source: orders, details: {x: $id}, where: {during: $ordered_at, period: {kind: dates, first: 2024-02-01, last: 2024-01-01}}}
  saying: ends before it starts
- plan: {source: orders, details: {x: {kind: field, column: name, path: [{relationship: "customers(region_id)->regions"}]}}}
  saying: does not start at "orders"
- {plan: {source: orders, details: {x: {of: $id, hidden: true}}}, saying: Add a measure}
- {plan: {source: orders, measures: {x: {shift: {count: ""}}}}, saying: no period and no time dimension}
- {plan: {source: orders, measures: {x: {share: {count: ""}, within: [y]}}}, saying: share.within}
- {plan: {source: orders, measures: {x: {share: {share: {count: ""}}}}}, saying: share of a share}
- {plan: {source: orders, dimensions: {x: {of: $channel, bin_width: 5}}}, saying: into ranges}
- {plan: {source: orders, measures: {x: {scalar: {source: tags, details: {id: $id}}}}}, saying: several rows}
- {plan: {source: tags, details: {x: $id}, where: {among: $id, plan: {source: tags, details: {n: $name}}}}, saying: which is text}
- {plan: {source: tags, steps: {Tags: {source: tags, details: {id: $id}}}, details: {x: $id}}, saying: Rename the step}
- plan: {source: orders, dimensions: {m: {of: $ordered_at, grain: month}}, measures: {x: {shift: {count: ""}, unit: week}}}
  saying: go back by week from one month
- plan: {source: orders, measures: {x: {shift: {count: ""}}}, where: {during: $ordered_at, period: {kind: dates, first: 2024-02-01}}}
  saying: open end
- plan: {source: orders, dimensions: {c: $order_lines.quantity, m: $payments.method}, measures: {n: {count: ""}}, keep_empty: true}
  saying: every combination
