# yaml-language-server: $schema=../../docs/chain.schema.json
# tallytree demo
# tallytree chain run examples/chains/routine.yaml --data demo
name: routine
description: Waits for yesterday's orders, reports on revenue, and asks before saving the page.
nodes:
  - {id: start, type: start}
  - id: days
    type: code
    code: |
      from datetime import date, timedelta
      today = date.fromisoformat(now[:10])
      {
          'first': today - timedelta(days=14),
          'before': today - timedelta(days=2),
          'yesterday': today - timedelta(days=1),
      }
  - id: poll
    type: query
    sql: SELECT COUNT(*) AS orders FROM orders WHERE order_date = {{ nodes.days.yesterday }}
    loop: {interval_ms: 60000, until: "output['rows'][0]['orders'] > 0", max: 30}
    retries: 2
  - id: late
    type: end
    message: "There are still no orders for {{ nodes.days.yesterday }}."
  - id: report
    type: page
    request: "daily revenue from {{ nodes.days.first }} to {{ nodes.days.yesterday }}"
    save: false
  - id: change
    type: code
    code: |
      day, revenue = nodes['report']['columns']
      by_day = {row[day]: float(row[revenue] or 0) for row in nodes['report']['rows']}
      {name: round(by_day.get(nodes['days'][name], 0), 2) for name in ('before', 'yesterday')}
  - id: comment
    type: llm
    system: You write for a sales team. Use only the figures that you are given.
    prompt: |
      Revenue fell from {{ nodes.change.before }} to {{ nodes.change.yesterday }} yesterday.
      In two sentences, say whether that is unusual for these days: {{ nodes.report.rows }}
    max_tokens: 200
    without_model: "That is a fall of {{ (nodes.change.before - nodes.change.yesterday) | round(2) }}."
  - id: confirm
    type: approval
    message: |
      Revenue was {{ nodes.change.yesterday }} yesterday, after {{ nodes.change.before }} the day before.
      {% if 'comment' in nodes %}
      {{ nodes.comment.text }}
      {% endif %}
      Save this page?
    arguments: {title: "Daily revenue to {{ nodes.days.yesterday }}"}
  - {id: save, type: page, draft: report, title: "{{ nodes.confirm.arguments.title }}"}
  - id: done
    type: end
    message: "Saved {{ nodes.save.title }}."
    outputs: {page_id: "{{ nodes.save.page_id }}"}
edges:
  - {from: start, to: days}
  - {from: days, to: poll}
  - {from: poll, to: late, when: "nodes['poll']['rows'][0]['orders'] == 0"}
  - {from: poll, to: report, when: "nodes['poll']['rows'][0]['orders'] > 0"}
  - {from: report, to: change}
  - {from: change, to: comment, when: "nodes['change']['yesterday'] < nodes['change']['before']"}
  - {from: change, to: confirm}
  - {from: comment, to: confirm}
  - {from: confirm, to: save}
  - {from: save, to: done}
