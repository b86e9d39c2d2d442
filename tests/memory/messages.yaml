# Model-labelled messages, and what the built-in extractor should draw from them.
kept_whole:
  - my region is north
  - Our fiscal year starts in April
  - I prefer bar charts
  - by big orders I mean a total over 10.5
  - my favourite dish is carbonara
  - my manager's region is south
  - my manager is Dr. Lee
  - my city is 北京
  - I’m a data analyst
  - I am allergic to peanuts
  - I'm working at a bank
  - I don't like pie charts
  - I live in Lisbon and work from home
  - I have two cats
  - we sell bikes, helmets and locks
  - we report in euros
  - our team uses metric units
  - call me Sam
  - I work at Acme Inc. in Berlin
  - my job is to count orders and compare regions
  - big orders are orders with a total over 10
  - a regular customer is one with three orders
  - Моя дочь учится в школе
  - мой регион—север
  - мой лимит — 10 тыс. рублей
  - when I say active customers, I mean those with an order this year
  - AOV stands for average order value
  - a big order means a total over 10
  - мой регион — север
  - Моё любимое блюдо карбонара
  - наш финансовый год начинается в апреле
  - у нас финансовый год начинается в апреле
  - Я предпочитаю столбчатые диаграммы
  - я не люблю кофе
  - меня зовут Аня
  - мою собаку зовут Бублик
  - у меня аллергия на арахис
  - я финансовый аналитик
  - мне нравятся линейные графики
  - под крупными заказами я имею в виду сумму больше 10
  - Крупный заказ — это заказ дороже 10
  - 我的区域是华北
  - 我们的财年从四月开始
  - 我更喜欢柱状图
  - 我最喜欢的菜是麻婆豆腐
  - 我对花生过敏
  - 我在银行工作
  - 我住在成都
  - 我叫小李
  - 大订单是指总额超过10的订单
  - 我说的大订单，是总额超过10的订单

kept_in_part:
  Remember that the warehouse closes at 6.: [the warehouse closes at 6]
  "please remember: refunds don't count as revenue": [refunds don't count as revenue]
  "Remember:\nrefunds are negative": [refunds are negative]
  Could you remember that my region is north?: [my region is north]
  remember my region is north: [my region is north]
  keep in mind that prices include VAT, and show revenue by month: [prices include VAT]
  Hi, my name is Ann!: [my name is Ann]
  By the way, I prefer bar charts.: [I prefer bar charts]
  My region is north. Show revenue by month. I prefer line charts.: [My region is north, I prefer line charts]
  my region is north, show my orders: [my region is north]
  my region is north and I want revenue by month: [my region is north]
  My region is north, what is its revenue?: [My region is north]
  count the big orders, by big orders I mean a total over 10: [by big orders I mean a total over 10]
  my plan is B. Show revenue.: [my plan is B]
  remember that big means approx. 10: [big means approx. 10]
  I like tea. i like  TEA!: [I like tea]
  Запомни, что склад закрывается в 6: [склад закрывается в 6]
  "Пожалуйста, запомни: возвраты не входят в выручку.": [возвраты не входят в выручку]
  Кстати, мой регион — север, покажи выручку по месяцам: [мой регион — север]
  请记住：退款不计入收入。: [退款不计入收入]
  记住我的区域是华北: [我的区域是华北]
  你好，我叫小李。我喜欢折线图！: [我叫小李, 我喜欢折线图]
  我的区域是华北，显示每月收入: [我的区域是华北]
  我的区域是华北，收入是多少？: [我的区域是华北]

not_facts:
  - show my orders by month
  - I want revenue by country
  - I need the top 5
  - our revenue by month
  - revenue by country, top 5
  - I'd like a pie chart
  - I would prefer a table
  - we need sales per region
  - I'm looking for last year's sales
  - I am interested in revenue by genre
  - I'm not sure
  - I have a question
  - I like it
  - I love this chart
  - I mean revenue
  - by that I mean revenue
  - by month
  - my orders that are late
  - our customers who are in Germany
  - our products where price is over 10
  - our trial starts by month
  - our sales reports per region
  - my question is how many orders there are
  - my chart is wrong
  - our revenue is down, right
  - what is my favourite dish?
  - what is my favourite dish
  - is my region north
  - my region is north?
  - what does AOV mean
  - explain what AOV stands for
  - show orders where status is open, and my region is north
  - cluster means by region
  - do you remember that I like tea?
  - remember when we looked at sales?
  - remember what I said about orders
  - remember that
  - note count by author
  - forget that my region is north
  - thanks!
  - our customers are from which countries
  - we sell how many units
  - My manager has asked for sales by region
  - 我们使用最多的产品
  - "```\nmy region is north\n```"
  - покажи мои заказы по месяцам
  - я хочу выручку по странам
  - мне нужен топ-5
  - наша выручка по месяцам
  - наша выручка — по месяцам
  - мои заказы - топ 5
  - наши клиенты, которые живут в Москве
  - Какое моё любимое блюдо?
  - какое моё любимое блюдо
  - мой регион какой
  - что означает крупный заказ
  - у меня есть вопрос
  - запомни это
  - ты помнишь, что я люблю?
  - 显示我的每月订单
  - 我想看各国家的收入
  - 我需要前五名
  - 我们的每月收入
  - 我们各地区的销售额
  - 我们的订单中状态是已发货的
  - 我最喜欢的菜是什么
  - 我的区域是华北吗
  - 我们有多少客户
  - 我们用户的年龄分布
  - 我有一个问题
  - 我是说收入
  - 你记住了吗？
