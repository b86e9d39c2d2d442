# What planning says in Chinese. en.yaml has the same keys and {places}.

joints:
  and: 和
  or: 或
  comma: "，"
  clause: "；"
  sentence: "{text}。"
  quoted: "“{text}”"
  word: ""
  counted: "{count}{unit}"

units:
  day: [天]
  week: [周]
  month: [个月]
  quarter: [个季度]
  year: [年]

grains:
  hour: 小时
  day: 日
  week: 周
  month: 月
  quarter: 季度
  year: 年
  weekday: 星期
  month_of_year: 月份
  hour_of_day: 时段

periods:
  trailing: 最近{span}
  trailing_one: 最近一{unit}
  to_same_day: "{name}同期"
  to_date: 本{unit}至今
  this_day: 今天
  this_week: 本周
  this_month: 本月
  this_quarter: 本季度
  this_year: 今年
  last_day: 昨天
  last_week: 上周
  last_month: 上个月
  last_quarter: 上季度
  last_year: 去年
  ago: "{span}前"
  ahead: "{span}后"
  whole: 完整的{span}
  last_whole: 最近完整的{span}
  quarter: "{year}年第{quarter}季度"
  month: "{year}年{month}月"
  months: 1 2 3 4 5 6 7 8 9 10 11 12
  year: "{year}年"
  between: "{first}至{last}"
  from: "{first}起"
  until: 截至{last}
  all: 全部日期
  fiscal: "{name}（按财年）"
  resolved: "{name}（{days}）"

titles:
  by: 各{groups}的{what}
  by_quoted: 各{groups}的{what}
  over_time: 每{unit}的{what}
  top_of: "{what}最高的{count}个{things}"
  bottom_of: "{what}最低的{count}个{things}"
  page: 统计
  top: 前{count}名
  bottom: 后{count}名
  except: 不含{values}
  filtered: 已筛选

reading:
  count: "{of}的数量"
  count_distinct: 不同 {of} 的数量
  sum: "{of} 的总和"
  avg: "{of} 的平均值"
  min: "{of} 的最小值"
  max: "{of} 的最大值"
  rows: "{table} 中记录"
  metric: "{name}（{definition}）"
  narrowed: "{what}（条件：{test}）"
  concat: " 加 "
  share: "{of}占总体的比例"
  share_within: "{of}在每个{groups}内的占比"
  shift: "{of}（{when}）"
  compared: 并与{when}的值对比
  unfinished: 当前时段尚未结束。
  compared_span: "{span}前"
  compared_period: 上一期
  compared_periods: "{count}期前"
  step: “{name}”是{plan}
  grain: "{of}（按{grain}）"
  fiscal: "{grain}，财年从{month}月开始"
  bins: "{of}（每 {width} 为一档）"
  by: "{what}，按 {groups} 分组"
  details: "{table} 每条记录的 {columns}"
  distinct: "{groups} 的不同取值"
  where: 条件：{test}
  both: " 且 "
  either: " 或 "
  having: 只保留满足 {test} 的分组
  top: 按{by}取前{count}名
  bottom: 按{by}取后{count}名
  per: 每个{groups}内{top}
  sorted_up: 按{by}升序
  sorted_down: 按{by}降序
  limit: 前{count}行
  no_empty_groups: 没有记录的分组不显示
  empty_groups: 没有记录的分组也显示
  joins: 关联：{joins}
  inferred: "{join}（由数据推断）"
  is: "{of} 为{values}"
  is_not: "{of} 不为{values}"
  among: "{of} 属于（{plan}）"
  given: "{of} 不为空"
  empty: "{of} 为空"
  not: 不满足（{test}）
  anywhere: "{of} 包含{text}"
  start: "{of} 以{text}开头"
  end: "{of} 以{text}结尾"
  during: "{of} 在 {days}"
  one_day: "{day}"
  exists: "{table} 中有对应记录"
  exists_where: "{table} 中有满足 {test} 的记录"
  other_chart: "{chart}不适合这个结果，已改用{instead}。"

labels:
  count: "{of}数量"
  count_distinct: "{of}数"
  count_apart: "{of}数量"
  count_distinct_apart: "{of}数"
  sum: "{of}"
  avg: 平均{of}
  min: 最小{of}
  max: 最大{of}
  share: "{of}占比"
  rate: "{part}占{of}的比例"
  previous: 上期{of}
  per: 每{row}平均{of}

choices:
  which: 您指的是哪一个？
  this: 您指的是这个吗？
  similar: 数据中找不到{words}。您指的是这个吗？
  all: “{filter}”用于所有组件
  last: “{filter}”只用于最后一个组件
  remove: 移除“{what}”
  no_filters: 移除所有筛选条件

refusals:
  unknown: 数据中找不到{words}。我不会略过这些词去回答，请换一种说法。
  NO_SUCH_DATA: 这份数据里没有所需的内容。请询问数据中已有的内容。
  NOT_UNDERSTOOD: 我无法确定要计算什么。请换一种更简单的说法。
  CANNOT_COMBINE: 这些内容放在一起无法得出正确的结果。请分开提问。
  READ_ONLY: 我只读取数据，从不修改。数据没有任何改动。
  part: 我无法处理“{part}”这一部分，也不会把它略去。
  unfiltered: 无法把“{filter}”用于“{part}”，因为两者在数据中没有关联。请单独提问。
  too_many: 一个页面最多有{count}个组件。请移除一些，或新建页面。
  no_component: 页面上没有这个组件。现有的组件是：{titles}。
  last_component: 这样页面就空了。请直接提一个新问题。
  no_filter: 页面上没有这个筛选条件。
  no_period: 页面没有时间段，无法与上一期对比。请先指定时间段，例如“上个月”。
  nothing_fits: 页面上没有可以这样修改的组件。请指明一个，例如“把第二个图表改成表格”。
  written_sql: “{part}”是 SQL，只有语言模型能修改。请完整地重新提问。
  theme_needs: 主题“{theme}”需要{role}，但在数据中找不到与{subject}相关的这类字段。

roles:
  time: 日期
  place: 国家、地区或城市
  category: 类别
  entity: 可以排名的对象
  any: 可以分组的字段

notes:
  default_period: 未指定时间段，因此显示数据中最近的完整时段：{period}。可以指定其他时间段。
  outside_data: 数据的范围是{first}至{last}，因此{period}没有数据。
  partly_compared: 数据从{first}开始，因此上一期的数据不完整。
  unfiltered: 该筛选条件不适用于“{part}”，因此它保持不变。
  slot_skipped: 主题中的组件“{part}”在这份数据中没有唯一的含义，已略过。
  broken_theme: 已跳过主题文件“{name}”：{problem}
  memories: 用到的记忆：{facts}。
  model_down: 模型不可用，已改用内置规划器。{why}
  memory_down: 记忆服务不可用，因此无法查找含义相近的词。
  written_sql: 这条 SQL 由语言模型直接编写，请核对它是否符合您的问题。

suggestions:
  by_month: 每月的{what}
  top: "{what}最高的5个{things}"
  by: 各{group}的{what}
  count: "{things}数量"
  overview: "{what}概览"

charts:
  kpi: 指标卡
  table: 表格
  bar: 柱状图
  line: 折线图
  area: 面积图
  pie: 饼图
  scatter: 散点图
  histogram: 直方图
  heatmap: 热力图

# What the built-in planner and the compiler remark in English.
remarks:
  'Restricted: no access rule lets you see the rows of {tables}".': 受限：没有任何访问规则允许你查看 {tables}" 的记录。
  'Restricted: you see only some rows of {tables}".': 受限：你只能看到 {tables}" 的部分记录。
  'Passed over {words}".': 略过了{words}"。
  'No aggregate was named for "{said}", so it is the average.': 未指定“{said}”的汇总方式，因此取平均值。
  'No aggregate was named for "{said}", so it is the {word}.': 未指定“{said}”的汇总方式，因此取总和。
  One period was named, so it is compared with the present one.: 只指定了一个时段，因此与当前时段比较。
  'Took "{said}" as "{taken}".': 已把“{said}”理解为“{taken}”。
  "A {chart} chart does not fit this result, so it is a {instead}.": "{chart}不适合这个结果，已改用{instead}。"
  'One row of "{table}" can belong to several groups of {group}. It counts once in each, so the groups overlap and do not add up to a total.': “{table}”的一条记录可能属于 {group} 的多个分组，并在每组各计一次，因此各组之和不等于总数。

# Patterns for what a follow-up calls the parts of a page.
page_nouns:
  filter: 筛选|过滤|条件
  chart: 图|组件
  all_time: (全部|所有|不限)的?(时间|日期)
