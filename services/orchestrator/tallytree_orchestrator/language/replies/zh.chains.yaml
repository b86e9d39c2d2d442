help.run: /run 名称 [键=值 ...]：运行您的一条工作链。
stage.chain: 正在运行 {name}
chain.finished: 工作链 {name} 已完成。
chain.rejected: 您拒绝了 {node}，因此它之后的节点已跳过。
chain.yours: 您的工作链：
chain.none: 您还没有工作链。保存方法：tallytree chain put FILE
decide_plainly: 请回复“批准”（approve），或“拒绝”（reject）并说明原因。
