# Model-labelled sentences from which the search thresholds were chosen. One user holds all the
# facts of one language. A fact lists the queries that should recall it, the last of them in another
# language; `unrelated` queries should recall nothing.
en:
  facts:
    my favourite dish is carbonara:
      - what is my favourite dish?
      - what food do I like best?
      - Какое моё любимое блюдо?
    my region is north:
      - which region is mine?
      - revenue in my region by month
      - 我的区域是哪里？
    our fiscal year starts in April:
      - when does our financial year begin?
      - sales by fiscal year
      - Когда начинается наш финансовый год?
    I prefer bar charts:
      - what kind of chart do I like?
      - which graphs do I prefer?
      - 我喜欢什么图表？
    by big orders I mean a total over 10:
      - what is a big order?
      - count big orders by country
      - Что такое большие заказы?
    my dog is called Biscuit:
      - what is my dog's name?
      - do I have a pet?
      - 我的狗叫什么名字？
    I am allergic to peanuts:
      - what am I allergic to?
      - can I eat nuts?
      - На что у меня аллергия?
    I live in Lisbon:
      - where do I live?
      - which city is my home?
      - 我住在哪里？
    my manager is Priya:
      - who is my manager?
      - who is my boss?
      - Кто мой руководитель?
    I play the cello on weekends:
      - which instrument do I play?
      - what do I do on weekends?
      - 我周末做什么？
    my birthday is on 3 May:
      - when is my birthday?
      - when was I born?
      - Когда у меня день рождения?
    I work as a data analyst:
      - what is my job?
      - where do I work?
      - 我的工作是什么？
  unrelated:
    - revenue by country
    - tracks per genre
    - top 5 customers by spend
    - average ticket price per airline
    - border entries by province
    - how many employees are in each department?
    - units sold per product
    - what is the capital of Australia?
    - how do vaccines protect people?
    - tell me a joke
    - hello
    - what car do I drive?
    - what is my shoe size?
    - who won the world cup?
    - which university did I go to?
    - what is my favourite colour?
    - show our revenue by country
    - I want invoices per month
    - выручка по странам
    - 各省入境人数
ru:
  facts:
    моё любимое блюдо — карбонара:
      - Какое моё любимое блюдо?
      - Что я больше всего люблю есть?
      - what is my favourite dish?
    мой регион — север:
      - Какой у меня регион?
      - выручка в моём регионе по месяцам
      - what is my region?
    наш финансовый год начинается в апреле:
      - Когда у нас начало финансового года?
      - продажи по финансовым годам
      - 我们的财年什么时候开始？
    я предпочитаю столбчатые диаграммы:
      - Какие диаграммы мне нравятся?
      - Какие графики я предпочитаю?
      - which charts do I prefer?
    под крупными заказами я понимаю сумму больше 10:
      - Что такое крупный заказ?
      - число крупных заказов по странам
      - what is a large order?
    мою собаку зовут Бублик:
      - Как зовут мою собаку?
      - Есть ли у меня питомец?
      - what is my dog's name?
    у меня аллергия на арахис:
      - На что у меня аллергия?
      - Можно ли мне орехи?
      - 我对什么过敏？
    я живу в Казани:
      - Где я живу?
      - В каком городе мой дом?
      - where do I live?
    мой руководитель — Ирина:
      - Кто мой руководитель?
      - Как зовут моего начальника?
      - who is my manager?
    по выходным я играю на виолончели:
      - На каком инструменте я играю?
      - Чем я занимаюсь в выходные?
      - what do I do on weekends?
    мой день рождения 3 мая:
      - Когда у меня день рождения?
      - Когда я родился?
      - 我的生日是哪天？
    я работаю аналитиком данных:
      - Кем я работаю?
      - Какая у меня профессия?
      - what is my job?
  unrelated:
    - выручка по странам
    - число треков по жанрам
    - топ-5 клиентов по тратам
    - средняя цена билета по авиакомпаниям
    - въезды по пунктам пропуска
    - Сколько сотрудников в каждом отделе?
    - продано штук по товарам
    - Какая столица у Австралии?
    - Как действуют вакцины?
    - расскажи анекдот
    - привет
    - Какая у меня машина?
    - Какой у меня размер обуви?
    - Кто выиграл чемпионат мира?
    - В каком университете я учился?
    - Какой мой любимый цвет?
    - покажи нашу выручку по странам
    - я хочу счета по месяцам
    - revenue by country
    - 各省入境人数
zh:
  facts:
    我最喜欢的菜是麻婆豆腐:
      - 我最喜欢的菜是什么？
      - 我爱吃什么？
      - what is my favourite dish?
    我的区域是华北:
      - 我负责哪个区域？
      - 我的区域每月的收入
      - what is my region?
    我们的财年从四月开始:
      - 我们的财政年度什么时候开始？
      - 按财年统计销售额
      - when does our fiscal year start?
    我更喜欢柱状图:
      - 我喜欢什么图表？
      - 我偏好哪种图？
      - which charts do I prefer?
    大订单是指总额超过10的订单:
      - 什么是大订单？
      - 各国家的大订单数量
      - what is a big order?
    我的狗叫豆豆:
      - 我的狗叫什么名字？
      - 我养宠物了吗？
      - Как зовут мою собаку?
    我对花生过敏:
      - 我对什么过敏？
      - 我能吃坚果吗？
      - what am I allergic to?
    我住在成都:
      - 我住在哪里？
      - 我家在哪个城市？
      - Где я живу?
    我的经理是小王:
      - 我的经理是谁？
      - 我的上司是谁？
      - who is my manager?
    我周末拉大提琴:
      - 我会什么乐器？
      - 我周末做什么？
      - what do I do on weekends?
    我的生日是五月三日:
      - 我的生日是哪天？
      - 我是什么时候出生的？
      - Когда у меня день рождения?
    我是数据分析师:
      - 我的工作是什么？
      - 我的职业是什么？
      - what is my job?
  unrelated:
    - 各国家的收入
    - 每种流派的曲目数
    - 消费最多的前五名客户
    - 各航空公司的平均票价
    - 各省入境人数
    - 每个部门有多少员工？
    - 各产品的销量
    - 澳大利亚的首都是哪里？
    - 疫苗是怎么起作用的？
    - 讲个笑话
    - 你好
    - 我开什么车？
    - 我穿多大的鞋？
    - 谁赢了世界杯？
    - 我上的是哪所大学？
    - 我最喜欢什么颜色？
    - 显示我们各国家的收入
    - 我想看每月的发票
    - revenue by country
    - выручка по странам
