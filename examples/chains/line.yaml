# yaml-language-server: $schema=../../docs/chain.schema.json
# tallytree chain run examples/chains/line.yaml --input amount=80
name: line
description: Adds tax to an amount, one step after another.
nodes:
  - id: start
    type: start
    inputs:
      amount: {type: number, default: 100, description: Before tax.}
      percent: {type: number, default: 20}
  - id: tax
    type: code
    code: "{'amount': input['amount'] * input['percent'] / 100}"
  - id: total
    type: code
    language: javascript
    code: "({amount: input.amount + nodes.tax.amount})"
  - id: done
    type: end
    message: "{{ input.amount }} with tax is {{ nodes.total.amount }}."
    outputs: {total: "{{ nodes.total.amount }}"}
edges:
  - {from: start, to: tax}
  - {from: tax, to: total}
  - {from: total, to: done}
