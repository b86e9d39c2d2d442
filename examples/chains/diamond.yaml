# yaml-language-server: $schema=../../docs/chain.schema.json
# tallytree chain run examples/chains/diamond.yaml --input with_quick=false
name: diamond
description: A slow branch and a quick one run side by side, and meet once.
nodes:
  - id: start
    type: start
    inputs:
      with_quick: {type: boolean, default: true}
  - id: slow
    type: code
    async: true
    code: |
      import time
      time.sleep(0.5)
      {'n': 1}
  - {id: quick, type: code, language: javascript, code: "({n: 2})"}
  - id: meet
    type: code
    # A node that was skipped is not in `nodes`.
    code: "{'n': nodes['slow']['n'] + nodes.get('quick', {'n': 0})['n']}"
  - {id: done, type: end, message: "The sum is {{ nodes.meet.n }}."}
edges:
  - {from: start, to: slow}
  - {from: start, to: quick, when: "input['with_quick']"}
  - {from: slow, to: meet}
  - {from: quick, to: meet}
  - {from: meet, to: done}
