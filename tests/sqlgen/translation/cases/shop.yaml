# Each construct in both languages, over an English schema. Today is 31 March 2024.
- ask: [有多少客户, 客户总数是多少？, "Сколько всего клиентов?", количество клиентов]
  same_rows_as: SELECT COUNT(*) FROM customers
- ask: [产品的平均价格, 产品价格的平均值, средняя цена товаров]
  same_rows_as: SELECT AVG(price) FROM products
- ask: [产品的最低和最高价格, минимальная и максимальная цена товаров]
  same_rows_as: SELECT MIN(price), MAX(price) FROM products
- ask: [客户来自多少个不同的城市, сколько разных городов у клиентов]
  same_rows_as: SELECT COUNT(DISTINCT city) FROM customers
- ask: [各渠道的订单数, 每个渠道有多少订单, 按渠道统计订单数量, "对于每个渠道，显示订单的数量", число заказов по каналам, сколько заказов в каждом канале]
  same_rows_as: SELECT channel, COUNT(*) FROM orders GROUP BY 1
- ask: [按渠道和状态统计订单数, количество заказов по каналам и статусам]
  same_rows_as: SELECT channel, status, COUNT(*) FROM orders GROUP BY 1, 2
- ask: [所有产品的名称和价格, названия и цены всех товаров]
  same_rows_as: SELECT name, price FROM products
- ask: [价格超过二十的产品有多少, 价格在20元以上的产品数量, 有多少产品的价格比20高, сколько товаров с ценой больше двадцати, "сколько товаров, цена которых выше 20", сколько товаров дороже 20 рублей]
  same_rows_as: SELECT COUNT(*) FROM products WHERE price > 20
- ask: [价格不低于20的产品数, 价格在20及以上的产品数, число товаров с ценой не менее 20, число товаров с ценой от 20]
  same_rows_as: SELECT COUNT(*) FROM products WHERE price >= 20
- ask: [价格在10到30之间的产品数, количество товаров с ценой от 10 до 30]
  same_rows_as: SELECT COUNT(*) FROM products WHERE price BETWEEN 10 AND 30
- ask: [价格高于平均值的产品的名称, названия товаров с ценой выше средней]
  same_rows_as: SELECT name FROM products WHERE price > (SELECT AVG(price) FROM products)
- ask: [零售订单的数量, 渠道为零售的订单数, количество розничных заказов]
  same_rows_as: SELECT COUNT(*) FROM orders WHERE channel = 'retail'
- ask: [渠道不是零售的订单数, количество заказов кроме розничных]
  same_rows_as: SELECT COUNT(*) FROM orders WHERE channel <> 'retail'
- ask: [奥斯陆或纽约的客户数, сколько клиентов в Осло или Нью-Йорке]
  same_rows_as: SELECT COUNT(*) FROM customers WHERE city IN ('Oslo', 'New York')
- ask: [北京有多少客户, сколько клиентов в Пекине]
  same_rows_as: SELECT COUNT(*) FROM customers WHERE city = '北京'
- ask: [名称包含“book”的产品的价格, "цена товаров, название которых содержит «book»"]
  same_rows_as: SELECT price FROM products WHERE name LIKE '%book%'
- ask: [运费为空的订单数, сколько заказов без стоимости доставки]
  same_rows_as: SELECT COUNT(*) FROM orders WHERE shipping IS NULL
- ask: [没有订单的客户有多少, 有多少客户没有任何订单, "сколько клиентов, у которых нет заказов", количество клиентов без заказов]
  same_rows_as: SELECT COUNT(*) FROM customers WHERE id NOT IN (SELECT customer_id FROM orders WHERE customer_id IS NOT NULL)
- ask: [至少有两个订单的客户有多少, сколько клиентов имеют два и более заказа]
  same_rows_as: SELECT COUNT(*) FROM (SELECT 1 FROM orders WHERE customer_id IS NOT NULL GROUP BY customer_id HAVING COUNT(*) >= 2)
- ask: [价格最高的产品的名称, 最贵的产品的名称, название самого дорогого товара, название товара с наибольшей ценой]
  same_rows_as: SELECT name FROM products ORDER BY price DESC LIMIT 1
- ask: [订单数前2的渠道, топ-2 канала по числу заказов]
  same_rows_as: SELECT channel, COUNT(*) FROM orders GROUP BY 1 ORDER BY 2 DESC LIMIT 2
- ask: [按价格从高到低列出产品的名称和价格, 按价格降序排列的产品的名称和价格, названия и цены товаров по убыванию цены]
  same_rows_as: SELECT name, price FROM products ORDER BY price DESC
- ask: [各渠道订单数占比, доля заказов по каналам]
  same_rows_as: SELECT channel, COUNT(*) / 8.0 FROM orders GROUP BY 1
- ask: [用饼图显示各状态的订单数, количество заказов по статусам в виде круговой диаграммы]
  same_rows_as: SELECT status, COUNT(*) FROM orders GROUP BY 1
  chart: pie
- ask: [下单人数, сколько клиентов сделали заказы]
  same_rows_as: SELECT COUNT(DISTINCT customer_id) FROM orders

- ask: [上个月的订单数, 2024年2月的订单数, 二〇二四年二月的订单数, сколько заказов было в прошлом месяце, число заказов в феврале 2024 года]
  same_rows_as: SELECT COUNT(*) FROM orders WHERE ordered_at LIKE '2024-02%'
- ask: [最近7天的订单数, 近七天订单数, 7天内的订单数, число заказов за последние семь дней]
  same_rows_as: SELECT COUNT(*) FROM orders WHERE date(ordered_at) BETWEEN '2024-03-25' AND '2024-03-31'
- ask: [2024年3月1日至24日的订单数, 从2024-03-01到2024-03-24的订单数, число заказов с 1 по 24 марта 2024 года, число заказов с 01.03.2024 по 24.03.2024]
  same_rows_as: SELECT COUNT(*) FROM orders WHERE date(ordered_at) BETWEEN '2024-03-01' AND '2024-03-24'
- ask: [2024年第一季度的订单数, 2024年1至3月的订单数, число заказов в первом квартале 2024 года, число заказов с января по март 2024]
  same_rows_as: SELECT COUNT(*) FROM orders WHERE date(ordered_at) BETWEEN '2024-01-01' AND '2024-03-31'
- ask: [2024年以前的订单数, 去年的订单数, число заказов до 2024 года, число заказов за прошлый год]
  same_rows_as: SELECT COUNT(*) FROM orders WHERE ordered_at < '2024-01'
- ask: [2024年3月以来的订单数, число заказов с марта 2024 года]
  same_rows_as: SELECT COUNT(*) FROM orders WHERE ordered_at >= '2024-03'
- ask: [去年11月的订单数, число заказов в ноябре прошлого года]
  same_rows_as: SELECT COUNT(*) FROM orders WHERE ordered_at LIKE '2023-11%'
- ask: [每月的订单数, количество заказов по месяцам]
  same_rows_as: SELECT strftime('%Y-%m', ordered_at), COUNT(*) FROM orders GROUP BY 1 ORDER BY 1

- before: [各渠道的订单数]
  ask: [只看奥斯陆, только Осло]
  same_rows_as: SELECT channel, COUNT(*) FROM orders WHERE customer_id IN (1, 4) GROUP BY 1
- before: [количество заказов по месяцам]
  ask: [改成按年, а теперь по годам]
  same_rows_as: SELECT strftime('%Y', ordered_at), COUNT(*) FROM orders GROUP BY 1 ORDER BY 1
- before: [各渠道的订单数]
  ask: [换成饼图, сделай круговую диаграмму]
  same_rows_as: SELECT channel, COUNT(*) FROM orders GROUP BY 1
  chart: pie
- before: [各渠道的订单数, 只看奥斯陆]
  ask: [去掉筛选条件, убери фильтр]
  same_rows_as: SELECT channel, COUNT(*) FROM orders GROUP BY 1
- ask: [按价格从贵到便宜列出产品的名称和价格, названия и цены товаров по цене от дорогих к дешёвым]
  same_rows_as: SELECT name, price FROM products ORDER BY price DESC
- ask: [订单数与去年相比, 订单数比去年, 与去年相比，今年的订单数, 今年订单数与2023年相比, число заказов по сравнению с прошлым годом, сравни число заказов с 2023 годом]
  same_rows_as: VALUES ('2023', 1), ('2024', 7)
- ask: [订单数比上个月增长了多少, на сколько выросло число заказов относительно прошлого месяца]
  same_rows_as: SELECT (4 - 1) / 1.0
