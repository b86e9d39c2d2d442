- before: [total by status]
  ask: [only retail, just retail orders, retail, for retail]
  same_rows_as: SELECT status, SUM(total) FROM orders WHERE channel = 'retail' GROUP BY 1
- before: [total by status]
  ask: [by year, yearly instead]
  same_rows_as: SELECT strftime('%Y', ordered_at), SUM(total) FROM orders GROUP BY 1 ORDER BY 1
  chart: line
- before: [total by status]
  ask: also by channel
  same_rows_as: SELECT status, channel, SUM(total) FROM orders GROUP BY 1, 2
- before: [retail total in 2024]
  ask: ["and online?", what about online]
  same_rows_as: SELECT SUM(total) FROM orders WHERE channel = 'online' AND ordered_at LIKE '2024%'
- before: [retail total in 2024]
  ask: [in 2023, "what about last year?"]
  same_rows_as: SELECT total FROM orders WHERE id = 1
- before: [total by channel, as a pie chart]
  ask: except wholesale
  same_rows_as: SELECT channel, SUM(total) FROM orders WHERE channel <> 'wholesale' GROUP BY 1
  chart: pie
- before: [total by channel]
  ask: [just the top 2, top 2 channels]
  same_rows_as: SELECT channel, SUM(total) FROM orders GROUP BY 1 ORDER BY 2 DESC LIMIT 2
- before: [orders by month and channel]
  ask: by year
  same_rows_as: SELECT channel, strftime('%Y', ordered_at), COUNT(*) FROM orders GROUP BY 1, 2
- name: values that are compared stay apart
  before: [online vs retail total]
  ask: by year
  same_rows_as: |
    SELECT channel, strftime('%Y', ordered_at), SUM(total) FROM orders
    WHERE channel IN ('online', 'retail') GROUP BY 1, 2
- name: a whole question starts afresh
  before: [retail total in 2024]
  ask: orders by status
  same_rows_as: SELECT status, COUNT(*) FROM orders GROUP BY 1
- before: [retail total by status in March]
  ask: [drop the march filter, remove the date filter, all time]
  same_rows_as: SELECT status, SUM(total) FROM orders WHERE channel = 'retail' GROUP BY 1
- before: [retail total in 2024]
  ask: [all channels, drop the retail filter]
  same_rows_as: SELECT SUM(total) FROM orders WHERE ordered_at LIKE '2024%'
- before: [top 1 channel by total]
  ask: [top 2, make it top 2]
  same_rows_as: SELECT channel, SUM(total) FROM orders GROUP BY 1 ORDER BY 2 DESC LIMIT 2
- before: [orders by status]
  ask: share by channel
  same_rows_as: SELECT channel, COUNT(*) / 8.0 FROM orders GROUP BY 1
  chart: pie
- before: [orders by channel]
  ask: only total under 100
  same_rows_as: SELECT channel, COUNT(*) FROM orders WHERE total < 100 GROUP BY 1
