# Chinese grammar. Under each kind of word: its English, then the Chinese for it.
# Nouns are in ../glossary.

took: 已按读音将“{said}”理解为“{taken}”。
place_suffixes: 省, 市, 自治区, 特别行政区, 县, 区, 州
# Characters that names read otherwise than the dictionary's first reading.
readings: {重庆: chongqing, 厦门: xiamen, 长: chang, 都: du, 藏: zang, 蚌埠: bengbu, 六安: luan, 什: shi}

words:
  # Words whose absence changes no number.
  filler: >-
    请, 请问, 麻烦, 帮我, 帮忙, 给我, 为我, 替我, 我, 我们, 咱们, 你, 您, 想, 想要, 要, 我要, 需要, 希望, 能, 能否,
    可以, 可否, 能不能, 一下, 看, 看看, 看下, 看一看, 查, 查看, 查询, 查找, 查一查, 找, 找到, 找出, 寻找, 搜索, 检索,
    显示, 展示, 展现, 呈现, 列出, 列举, 罗列, 给出, 返回, 输出, 提供, 告诉, 告诉我, 知道, 了解, 获取, 得到, 取得, 求,
    求出, 算, 算出, 计算, 计算出, 统计, 分析, 生成, 创建, 制作, 做, 做个, 画, 画出, 绘制, 构建, 搭建, 选择, 选出, 筛选,
    筛选出, 确定, 指出, 说出, 出, 出来, 页面, 网页, 报表, 图表, 看板, 仪表盘, 仪表板, 大屏, 数据, 信息, 情况, 资料,
    结果, 列表, 清单, 名单, 明细, 所有, 所有的, 全部, 全部的, 全体, 一切, 整个, 任何, 任何一个, 任意, 一些, 某些, 
    这些, 那些, 个, 以外, 之外, 外, 其, 其中, 它, 他, 她, 它们, 他们, 她们, 它的, 他的, 她的, 它们的, 他们的, 她们的, 自己, 自己的, 各自,
    各自的, 分别, 相应, 相应的, 对应, 对应的, 相关, 相关的, 有关, 关于, 了, 过, 着, 吗, 呢, 吧, 啊, 呀, 嘛, 都, 也, 就, 还, 又, 再,
    曾, 曾经, 已, 已经, 正在, 目前, 现在, 当前, 所, 被, 地, 得, 们, 一共, 总共, 共, 共计, 是什么, 是多少, 是谁, 是哪些, 是哪个,
    是哪一个, 是哪, 有哪些, 有什么, 是怎样的, 怎么样, 如何, 多大, 为多少, 什么, 是啥, 然后, 那么, 来, 来看, 进行, 一次性, 具体,
    现有, 存在, 即可, 就行, 好吗, 数据库, 数据库中, 表中, 上, 中, 里, 里面, 之中, 当中, 方面, 时, 值, 图,
    他或她, 他或她的, 来说, 而言, 暂时, 执行, 实施, 表, 表示, 组合, 身上, 大概, 大约, 究竟, 到底,
    所属, 所在, 等, 等等, 共同, 各项, 实际上, 之一, 分别是, 依次, 列, 会, 应该, 叫什么, 些, 至今为止, 迄今, 迄今为止, 有史以来, 历史上
  pointer: 这, 那, 这个, 那个, 该, 此, 这一, 那一
  of: 的, 之
  which: {which: "哪, 哪个, 哪些, 哪一, 哪一个, 哪位, 哪几个, 哪种, 哪类, 谁, 何"}
  how_many:
    how many: 多少, 有多少, 几, 有几, 数一数, 数一下
    how many different: 多少种, 有多少种, 几种, 有几种, 多少类
  count: {number: "数量, 数, 数目, 个数, 总数, 总数量, 总数目, 人数, 总人数, 人次, 次数, 总次数, 笔数, 条数, 件数, 量, 计数, 架次, 家数"}
  # Before their noun.
  aggregate:
    average: 平均, 均
    total: 总, 累计, 总体, 整体
    median: 中位
  # After it.
  summary:
    average: 平均值, 均值, 平均数, 平均水平
    sum of: 总和, 之和, 合计, 总计, 总量, 总额, 总值, 求和
    maximum: 最大值, 最高值
    minimum: 最小值, 最低值
    median: 中位数
  distinct: {different: "不同, 不重复, 去重, 独特, 唯一, 各不相同, 互不相同, 不一样"}
  each:
    by: 各, 各个, 各种, 各类, 各位, 分
    for each: 每, 每个, 每一, 每一个, 每种, 每一种, 每类
  by:
    by: 按, 按照, 根据, 依据, 依照, 以, 基于
    also by: 再按, 再按照, 进一步按
  grouping: 分组, 划分, 汇总, 拆分, 细分, 分开, 区分, 来分, 维度
  cadence:
    daily: 逐日, 日度
    weekly: 逐周, 周度
    monthly: 逐月, 月度
    yearly: 逐年, 历年
    over time: 随时间, 随时间变化, 随时间的变化, 随着时间
  superlative:
    highest: 最高
    largest: 最大
    most: 最多, 最多数
    lowest: 最低
    smallest: 最小
    fewest: 最少
    oldest: 最老, 最年长, 最古老, 年纪最大
    youngest: 最年轻, 最年幼, 年纪最小
    earliest: 最早, 最先
    latest: 最晚, 最新, 最迟, 最后, 最近, 最近一次
    longest: 最长, 最久
    shortest: 最短, 最矮
    heaviest: 最重
    lightest: 最轻
    fastest: 最快
    slowest: 最慢
    farthest: 最远
    most expensive: 最贵, 最昂贵
    cheapest: 最便宜
    best: 最好, 最佳, 最优
    worst: 最差, 最坏
    best selling: 最畅销, 卖得最好, 最好卖
    most common: 最常见, 最普遍, 最常用, 最频繁, 最常, 出现最多, 出现次数最多
    least common: 最不常见, 最少见, 最罕见, 最稀有, 最稀少
    most popular: 最受欢迎, 最流行, 最热门
    busiest: 最繁忙, 最忙
  top:
    top: 前, 排名前, 排前, 头, top
    bottom: 后, 排名后, 倒数, 倒数前
  comparison:
    more than: ">, 大于, 超过, 高于, 多于, 超出, 不止, 长于, 重于"
    at least: ">=, ≥, 至少, 至少有, 最少有, 起码, 大于等于, 大于或等于, 大于或者等于, 达到, 满"
    less than: <, 小于, 低于, 少于, 不到, 不足, 未满, 不满, 短于, 轻于
    at most: <=, ≤, 至多, 至多有, 最多有, 小于等于, 小于或等于, 小于或者等于
    equal to: =, 等于, 恰好, 正好, 刚好, 恰好有
    not equal to: "!=, ≠"
  # After their number.
  bound:
    more than: 以上
    at least: 及以上, 或以上, 或更多, 或者更多, 及其以上
    less than: 以下
    at most: 及以下, 或以下, 或更少
  than: {than: 比}
  against: {vs: "比, 较"}
  comparative:
    higher: 高, 大, 多, 更高, 更大, 更多, 要高, 要大, 要多
    lower: 低, 小, 少, 更低, 更小, 更少, 要低, 要小, 要少
    older: 老, 年长, 更老
    younger: 年轻, 年幼, 更年轻
    longer: 长, 更长
    shorter: 短, 更短
    heavier: 重, 更重
    lighter: 轻, 更轻
    more expensive: 贵, 更贵
    cheaper: 便宜, 更便宜
    earlier: 早, 更早
    later: 晚, 更晚
  between: {between: "介于"}
  range_end: 之间, 间, 期间, 范围内
  contains: {containing: "包含, 含有, 含, 包括, 带有, 中有, 里有, 中包含, 中含有"}
  letters: 字母, 字符串, 子字符串, 子串, 字符, 字, 单词, 字样, 关键字, 关键词, 词
  affix:
    starting with: 开头, 打头, 为开头
    ending with: 结尾, 为结尾
  empty: {empty: "为空, 空, 空值, 缺失, 空白"}
  sort: {sorted: "排序, 排列, 顺序, 次序, 排, 序"}
  direction:
    descending: 降序, 倒序, 逆序, 递减, 从高到低, 由高到低, 从大到小, 由大到小, 从多到少, 由多到少, 从老到少, 从长到短, 从晚到早, 从新到旧
    ascending: 升序, 正序, 递增, 从低到高, 由低到高, 从小到大, 由小到大, 从少到多, 由少到多, 从短到长, 从早到晚, 从旧到新
    alphabetically: 字母顺序, 字母序, 字典序, 字典顺序, 字母表顺序, 字母升序
    in reverse alphabetical order: 字母降序, 字母倒序, 字母逆序, 反字母顺序
  chart:
    bar chart: 柱状图, 柱形图, 条形图, 柱图
    line chart: 折线图, 线图, 曲线图, 线形图
    area chart: 面积图
    pie chart: 饼图, 饼状图, 环形图, 扇形图
    scatter plot: 散点图
    histogram: 直方图
    heatmap: 热力图, 热图
    table: 表格
  not: {not: "不, 非, 未, 没, 从未, 从不, 从没, 并非, 尚未, 不曾, 未曾, 除, 除了, 除去, 排除, 不含, 不包括, 不算, 不要, 不看, 剔除"}
  without: {without: "没有, 无, 缺少, 从来没有"}
  and:
    and: 和, 与, 及, 以及, 并, 且, 并且, 而且, 跟, 同, 还有, 而, 连同
    but: 但, 但是, 却
  or: {or: "或, 或者, 或是, 还是"}
  both: {both: "同时, 既, 两者"}
  versus: {vs: "vs, 对比, 相比, 比较"}
  is: {is: "是, 为, 叫, 叫做, 名为, 名叫, 称为, 作为"}
  # Verbs that say only that two things go together.
  has:
    with: >-
      有, 拥有, 具有, 具备, 持有, 带, 使用, 用, 采用, 参加, 参与, 举办, 举行, 涉及, 接受, 获得, 收到, 负责, 担任, 养, 饲养,
      经历, 发生, 出现, 产生, 提交, 下过, 做过, 有过, 关联, 记录在案, 经过, 经, 设计, 创作, 开发, 提供过, 承担, 承办, 主办,
      操作, 处理, 办理, 从事, 完成了, 得过, 得到了, 取得了, 用于, 用作, 用过, 喂养, 玩, 放映, 上演, 表演过, 演唱, 唱, 选修, 修读, 开办, 运营, 经营, 收录, 播放, 播出, 出席, 加入了, 申请了,
      分配给, 分配到, 指派给, 连接, 组成, 覆盖, 驾驶, 乘坐, 雇有, 聘请, 管理着, 领导着, 带领, 占有, 享有, 配备, 配有, 装有, 附带, 包含有,
      存有, 存放, 储存, 发送, 寄送, 服务于, 出演, 主演, 参演, 参赛, 入住过, 住过, 供应了, 供职, 赞助, 投给, 上过, 修过, 选了, 读过, 看过, 听过
  prep: {in: "在, 于, 位于, 处于, 属于, 隶属于, 隶属, 归属于, 对于, 对, 针对, 由, 住在, 居住在, 生活在, 给"}
  from: {from: "从, 来自, 来自于, 自, 源自, 产自"}
  to: {to: "到, 至, 向, 飞往, 前往, 发往, 运往, 寄往, 去往, 开往"}
  dash: {to: "-, ~, –, —"}
  verb:
    born: 出生, 生于, 出生于
    hired: 入职, 雇用, 雇佣, 聘用, 录用
    founded: 成立, 创立, 创办, 建立
    built: 建造, 建成, 修建
    opened: 开业, 开张, 开设
    made: 生产, 制造, 出产
    released: 发行, 发布, 上映, 推出
    published: 出版, 发表
    sold: 售出, 卖出, 卖, 出售
    spent: 花, 花费, 花掉, 消费了
    paid: 付, 支付了, 缴纳
    earned: 赚, 挣, 赚取
    shipped: 发货, 寄出
    ordered: 下单, 下过单, 订购, 订过
    reporting: 汇报
    purchased: 买, 购买
    registered: 注册, 登记, 报名
    working: 工作, 任职, 就职
    living: 居住, 住
    studying: 就读, 学习
    teaching: 教, 讲授, 任教
    speaking: 说, 讲
    written: 写, 撰写, 编写
    directed: 执导
    won: 赢得, 赢
    played: 演奏, 效力
    visited: 参观, 访问, 去过
    departing: 出发, 起飞, 离开
    arriving: 到达, 抵达, 降落
  measure: 个, 位, 名, 条, 件, 张, 只, 辆, 台, 架, 艘, 本, 首, 部, 门, 场, 次, 项, 份, 笔, 家, 座, 间, 种, 类, 款, 支, 篇, 套, 栋, 批, 届, 封, 节, 块
  scale: {"100": 百, "1000": 千, "10000": 万, "1000000": 百万, "10000000": 千万, "100000000": 亿}
  ordinal: {"1": "第一, 第1, 首个", "2": "第二, 第2", "3": "第三, 第3", "4": "第四, 第4", "5": "第五, 第5"}
  percent: {"%": "%"}
  percent_of: {percent: 百分之}
  money: 元, 块钱, 美元, 美金, 欧元, 英镑
  years_old: {years old: "岁, 周岁"}

  unit:
    hour: 小时, 钟头
    day: 天, 日, 号
    week: 周, 星期, 礼拜
    month: 月, 月份
    quarter: 季度, 季
    year: 年, 年份, 年度
  relative:
    this: 本, 这, 这个, 当, 当前
    last: 上, 上个, 上一, 上一个
    past: 最近, 近, 过去
    next: 下, 下个, 下一, 下一个, 未来
  date:
    today: 今天, 今日
    yesterday: 昨天, 昨日
    day before yesterday: 前天
    tomorrow: 明天
    this year: 今年
    last year: 去年
    next year: 明年
    2 years ago: 前年
    2 months ago: 上上个月, 上上月
    2 weeks ago: 上上周
    last 6 months: 最近半年, 近半年, 过去半年
    year to date: 年初至今, 今年以来, 今年至今, 本年至今, 今年到目前为止
    month to date: 月初至今, 本月至今, 本月以来
    quarter to date: 本季度至今, 本季度以来
  month:
    Q1: q1
    Q2: q2
    Q3: q3
    Q4: q4
    January to June: 上半年
    July to December: 下半年
  ago: {ago: 前}
  within: 内, 以内, 之内, 里, 来
  earlier_bound:
    since: 自从
    before: 早于, 先于
    after: 晚于, 迟于
    until: 截至, 截止, 截止到, 直到
  later_bound:
    since: 以来, 起, 至今, 开始, 及以后, 或之后, 及之后, 或以后
    after: 之后, 以后, 后
    before: 之前, 以前
    until: 为止, 及以前, 或之前, 及之前, 或以前

  exactly: {equal to: "只有, 仅有, 只, 仅"}
  only: {only: "只, 仅, 只看, 仅看, 只要, 只显示, 仅显示, 只保留, 仅限, 只有, 只统计, 只算"}
  becomes: {instead: "改成, 改为, 换成, 换为, 改用, 换用, 变成, 切换到, 切换为, 切换成, 改, 设为, 设置为, 更新为, 修改为, 调整为"}
  object_marker: 把, 将
  edit:
    add: 添加, 加上, 增加, 加, 再加, 加入, 再加上, 补充
    remove: 去掉, 移除, 去除, 拿掉, 删掉
    delete: 删除, 删, 清空, 抹掉, 销毁
    update: 更新, 修改, 更改, 编辑
    insert: 插入, 写入, 录入
    rename: 重命名
    increase: 上调, 提高
    decrease: 下调, 降低
  # No plan compares one row with another, so these are declined by name.
  sameness: 相同, 同样, 一样, 同一, 一致
  attribute: {all information: "所有信息, 全部信息, 所有的信息, 所有资料, 全部资料, 所有字段"}
  graph: {chart: "图, 图表, 组件"}
  portion:
    distribution: 分布
    share: 占比, 份额, 比重, 比例, 百分比, 所占比例, 比率
  occupies: {in: "占, 占据, 占到, 所占"}
  # Words that keep their place.
  plain:
    overview: 概览, 概况, 总览, 概述, 总体情况, 整体情况, 一览
    trend: 趋势, 走势, 变化趋势, 趋势图, 走势图, 变化
    ranking: 排行, 排行榜, 榜单
    breakdown: 构成, 结构, 组成
    all time: 所有时间, 全部时间, 不限时间
    growth: 增长, 增长了多少, 增长多少, 增加了多少, 涨了多少, 增长率, 增幅, 增速, 涨幅
    year over year: 同比
    month over month: 环比
    cumulative: 累积, 累加
    when: 什么时候, 何时, 哪天, 哪一天
    filter: 筛选条件, 过滤条件, 过滤, 筛选器, 条件
    other: 其他, 其它
    hello: 你好, 您好, 嗨, 早上好
    thanks: 谢谢, 多谢, 感谢
    my: 我的
    remember: 记住
    why: 为什么, 为何
