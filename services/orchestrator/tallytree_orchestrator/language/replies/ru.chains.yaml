help.run: "/run ИМЯ [КЛЮЧ=ЗНАЧЕНИЕ ...]: запустить одну из ваших цепочек."
stage.chain: Выполняю {name}
chain.finished: Цепочка {name} завершена.
chain.rejected: Вы отклонили {node}, поэтому следующие за ним узлы пропущены.
chain.yours: "Ваши цепочки:"
chain.none: "У вас нет цепочек. Сохраните первую командой: tallytree chain put FILE"
decide_plainly: Ответьте «одобрить» (approve) или «отклонить» (reject) с причиной.
