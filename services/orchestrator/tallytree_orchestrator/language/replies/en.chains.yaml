help.run: "/run NAME [KEY=VALUE ...]: runs one of your chains."
stage.chain: Running {name}
chain.finished: The chain {name} has finished.
chain.rejected: You rejected {node}, so the nodes that it leads to were skipped.
chain.yours: "Your chains:"
chain.none: "You have no chains. Store one with: tallytree chain put FILE"
decide_plainly: Reply approve, or reject with a reason.
