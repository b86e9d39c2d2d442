- ask: [сколько клиентов в Москве, число клиентов из Москвы]
  same_rows_as: SELECT COUNT(*) FROM клиенты WHERE город = 'Москва'
- ask: [число заказов из Нижнего Новгорода]
  same_rows_as: SELECT COUNT(*) FROM заказы WHERE клиент_id = 2
- ask: [средняя сумма заказа по городам, 各城市的平均订单金额]
  same_rows_as: SELECT город, AVG(сумма_заказа) FROM заказы o JOIN клиенты c ON c.id = o.клиент_id GROUP BY 1
- ask: [сколько отменённых заказов, количество отмененных заказов]
  same_rows_as: SELECT COUNT(*) FROM заказы WHERE статус = 'отменён'
- ask: [сумма заказов в феврале 2024 года]
  same_rows_as: SELECT SUM(сумма_заказа) FROM заказы WHERE дата_заказа LIKE '2024-02%'
- ask: [количество заказов с наценкой больше 9]
  same_rows_as: SELECT COUNT(*) FROM заказы WHERE наценка > 9
- ask: [имена покупателей без заказов]
  same_rows_as: SELECT 'Дина'
- ask: [число казанских клиентов, сколько клиентов в Казани]
  same_rows_as: SELECT COUNT(*) FROM клиенты WHERE город = 'Казань'
