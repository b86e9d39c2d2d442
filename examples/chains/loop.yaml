# yaml-language-server: $schema=../../docs/chain.schema.json
# tallytree chain run examples/chains/loop.yaml --input percent=25
name: loop
description: Grows a balance year by year, until it has doubled.
nodes:
  - id: start
    type: start
    inputs:
      percent: {type: number, default: 10, description: Growth in a year.}
  - id: grow
    type: code
    # `memory` is the node's own, and is kept from one iteration to the next.
    code: |
      memory['balance'] = memory.get('balance', 100) * (1 + input['percent'] / 100)
      {'year': iteration, 'balance': round(memory['balance'], 2)}
    loop: {interval_ms: 20, until: "output['balance'] >= 200", max: 50}
  - id: done
    type: end
    message: "After {{ nodes.grow.year }} years, 100 has become {{ nodes.grow.balance }}."
edges:
  - {from: start, to: grow}
  - {from: grow, to: done}
