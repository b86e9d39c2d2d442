name: report
nodes:
  - id: start
    type: start
    inputs: {name: {type: string}}
  - {id: draft, type: page, request: number of orders by channel, save: false}
  - {id: confirm, type: approval, message: "Save it?"}
  - {id: save, type: page, draft: draft}
  - {id: note, type: remember, text: "report {{ input.name }} was signed off"}
  - {id: done, type: end, message: "Noted that {{ nodes.note.text }}."}
edges:
  - {from: start, to: draft}
  - {from: draft, to: confirm}
  - {from: confirm, to: save}
  - {from: save, to: note}
  - {from: note, to: done}
