- ask: [帮我生成一个页面，展示最近7天各省份的入境人数统计, сколько человек въехало за последние 7 дней по провинциям]
  same_rows_as: SELECT province, COUNT(*) FROM border_entries WHERE entry_date BETWEEN '2024-03-25' AND '2024-03-31' GROUP BY 1
- ask: [上个月广东省的入境人数, число въездов в Гуандун в прошлом месяце]
  same_rows_as: SELECT COUNT(*) FROM border_entries WHERE province = 'Guangdong' AND entry_date LIKE '2024-02%'
- before: [各渠道的订单数]
  ask: [只看加拿大, только Канада]
  same_rows_as: SELECT channel, COUNT(*) FROM orders o JOIN customers c ON c.id = o.customer_id WHERE country = 'Canada' GROUP BY 1
- ask: [美国客户的数量, сколько клиентов из США, число американских клиентов]
  same_rows_as: SELECT COUNT(*) FROM customers WHERE country = 'United States'
- ask: [浦东机场的入境人数]
  same_rows_as: SELECT COUNT(*) FROM border_entries WHERE port = 'Pudong Airport'
- ask: [日本人的入境人数, число въездов граждан Японии]
  same_rows_as: SELECT COUNT(*) FROM border_entries WHERE nationality = 'Japan'
- ask: [过去两个月的订单数, число заказов за два последних месяца]
  same_rows_as: SELECT COUNT(*) FROM orders WHERE order_date BETWEEN '2024-02-01' AND '2024-03-31'
- ask: [去年各国的销售, продажи по странам в прошлом году]
  same_rows_as: |
    SELECT country, SUM(quantity * unit_price) FROM order_lines l
    JOIN orders o ON o.id = l.order_id JOIN customers c ON c.id = o.customer_id
    WHERE order_date LIKE '2023%' GROUP BY 1
