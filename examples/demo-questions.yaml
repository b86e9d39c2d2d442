# Questions about the sample data, each with SQL that gives its right answer.
#
#   tallytree demo
#   tallytree eval examples/demo-questions.yaml --data demo

- question: number of orders by channel
  sql: SELECT channel, count(*) FROM orders GROUP BY channel

- question: top 3 countries by revenue
  ordered: true
  sql: |
    SELECT c.country, round(sum(l.quantity * l.unit_price), 2) AS revenue
    FROM order_lines l
    JOIN orders o ON o.id = l.order_id
    JOIN customers c ON c.id = o.customer_id
    GROUP BY c.country
    ORDER BY revenue DESC
    LIMIT 3

- question: average price of products by category
  sql: SELECT avg(price), category FROM products GROUP BY category

# A follow-up: `before` is said first, in the same conversation.
- before: [number of orders by channel]
  question: by month
  sql: SELECT strftime('%Y-%m', order_date), count(*) FROM orders GROUP BY 1

# No SQL: the data can't answer this, so the agent should ask or decline.
- question: churn by subscription plan
