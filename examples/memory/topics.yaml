# One made-up user, who speaks three languages. Each topic becomes a dialog. Each fact has a question
# in other words, and the word that its answer must hold. Later dialogs ask about the topics
# in their `refers_to`. Questions and answers are model-labelled.
- topic: еда
  asked_later: ["Напомни, какое у меня любимое блюдо?", карбонара]
  language: ru
  facts:
    - [Моё любимое блюдо — карбонара, "Что из еды мне нравится больше всего?", карбонара]
    - [У меня аллергия на арахис, "Какие продукты вызывают у меня аллергическую реакцию?", арахис]
    - [Я пью кофе без сахара, "Кладу ли я сахар в напитки?", кофе]
    - [Я не ем свинину, "От какого мяса я отказываюсь?", свинину]
    - [Мой любимый ресторан — Маяк, "В какое заведение я чаще хожу ужинать?", Маяк]
- topic: work
  asked_later: ["As I said before, when does our fiscal year start?", April]
  language: en
  facts:
    - [I work as a logistics analyst, "What do I do for a living?", analyst]
    - [Our fiscal year starts in April, "When does the financial year begin for us?", April]
    - [My sales region is Scandinavia, "Which territory do I cover?", Scandinavia]
    - [I prefer bar charts, "Which kind of graph do I like?", bar]
    - [Our team meets on Tuesday mornings, "When is our weekly meeting?", Tuesday]
- topic: 家庭
  asked_later: [我之前说过我的父母住在哪里？, 成都]
  language: zh
  facts:
    - [我有两个女儿, 我有几个孩子？, 女儿]
    - [我的妻子是护士, 我爱人做什么工作？, 护士]
    - [我的父母住在成都, 我爸妈在哪个城市生活？, 成都]
    - [我有一只橘猫, 我养了什么宠物？, 橘猫]
    - [我的生日是三月九日, 我是哪天出生的？, 三月九日]
- topic: travel
  asked_later: ["Which country did I say is my favourite to visit?", Portugal]
  language: en
  facts:
    - [My favourite country to visit is Portugal, "Where do I most like to travel?", Portugal]
    - [I prefer a window seat on flights, "Where do I like to sit on a plane?", window]
    - [My passport is valid until 2031, "When does my travel document expire?", "2031"]
    - [I hate overnight buses, "Which way of travelling can't I stand?", buses]
    - [My suitcase is bright yellow, "What colour is my luggage?", yellow]
- topic: спорт
  asked_later: ["Во что я играю по субботам?", теннис]
  language: ru
  facts:
    - [Я играю в теннис по субботам, "Каким спортом я занимаюсь на выходных?", теннис]
    - [Моя любимая футбольная команда — Бенфика, "За какой клуб я болею?", Бенфика]
    - [Я люблю плавать в бассейне, "Нравится ли мне плавание?", бассейне]
    - [Мой рекорд в марафоне — четыре часа, "За сколько я пробегаю марафонскую дистанцию?", четыре часа]
    - [У меня есть горный велосипед, "На каком велике я катаюсь?", горный]
- topic: 音乐
  language: zh
  refers_to: [0, 2]
  facts:
    - [我最喜欢的音乐是爵士乐, 我爱听哪种歌？, 爵士]
    - [我最喜欢的乐器是大提琴, 哪种乐器我最爱？, 大提琴]
    - [我的耳机是黑色的, 我的耳机什么颜色？, 黑色]
    - [我不喜欢唱卡拉OK, 我爱去KTV唱歌吗？, 卡拉]
    - [我最喜欢的电影是纪录片, 我爱看什么类型的影片？, 纪录片]
- topic: home
  asked_later: ["Where do I live?", Gothenburg]
  language: en
  facts:
    - [I live in Gothenburg, "Which city is my home?", Gothenburg]
    - [My flat is on the fifth floor, "How high up is my apartment?", fifth]
    - [I drive an electric van, "What vehicle do I have?", van]
    - [My rent is 900 euros a month, "How much do I pay my landlord?", "900"]
    - [My garden is full of tomatoes, "Which vegetables do I grow?", tomatoes]
- topic: книги
  asked_later: ["Какой язык я изучаю?", испанский]
  language: ru
  facts:
    - [Мой любимый жанр книг — фантастика, "Какую литературу я предпочитаю читать?", фантастика]
    - [Я изучаю испанский язык, "Какой иностранный я учу?", испанский]
    - [Моя специальность по диплому — химия, "Какое у меня образование?", химия]
    - [Я люблю разгадывать кроссворды, "Какие головоломки мне по душе?", кроссворды]
    - [Моя любимая настольная игра — шахматы, "Во что я играю за столом?", шахматы]
- topic: 健康
  language: zh
  refers_to: [1, 4]
  facts:
    - [我的血型是AB型, 我是什么血型？, AB]
    - [我的身高是一米七八, 我有多高？, 一米七八]
    - [我对花粉过敏, 春天什么花会让我打喷嚏？, 花粉]
    - [我喜欢晚上十点睡觉, 我一般几点休息？, 十点]
    - [我的眼镜是三百度, 我近视多少度？, 三百度]
- topic: technology
  language: en
  refers_to: [0, 1, 2, 3, 4]
  facts:
    - [My laptop runs on Linux, "Which operating system is on my computer?", Linux]
    - [My favourite programming language is Rust, "What do I like to write code in?", Rust]
    - [Our data warehouse is PostgreSQL, "Which database do we keep our data in?", PostgreSQL]
    - [I prefer dark mode, "Do I like a light or a dark screen theme?", dark]
    - [My phone is six years old, "How long have I had my mobile?", six]
- topic: природа
  language: ru
  facts:
    - [Моё любимое время года — осень, "Какой сезон мне нравится?", осень]
    - [Я люблю собирать грибы, "Зачем я хожу в лес?", грибы]
    - [Наша дача находится у озера, "Где расположен наш загородный дом?", озера]
    - [Мои любимые цветы — пионы, "Какой букет мне подарить?", пионы]
    - [Я не люблю жаркую погоду, "Как я переношу жару?", жаркую]
- topic: 理财
  language: zh
  refers_to: [6, 7]
  facts:
    - [我的储蓄目标是五万元, 我打算存多少钱？, 五万]
    - [我喜欢用信用卡付款, 我买东西怎么结账？, 信用卡]
    - [我的发薪日是每月十号, 我什么时候领工资？, 十号]
    - [我不喜欢买股票, 我炒股吗？, 股票]
    - [我的鞋码是四十二, 我穿多大的鞋？, 四十二]
