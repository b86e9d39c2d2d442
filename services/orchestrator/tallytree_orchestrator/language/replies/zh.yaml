stage.recall: 正在回忆
stage.extract: 正在理解需求
stage.theme: 正在选择主题
stage.confirm: 正在确认展示内容
stage.preview: 正在预览数据
stage.build: 正在生成页面
stage.chat: 正在回复
stage.tool: 正在调用工具
stage.remember: 正在记录
slow_recall: 仍在回忆，向量模型可能正在加载或首次下载
slow_planning: 仍在理解需求，可能在等待向量模型或语言模型

recalling: 查找您以前告诉我的内容。
times: 时间：{items}。
places: 地点：{items}。
measures: 指标：{items}。
components: 组件：{items}。
separator: ；
several_readings: 这句话有 {count} 种理解。
no_page: 这条消息无法生成页面。
template_theme: 页面采用 {theme} 模板。
free_theme: 页面不用模板，按您的描述自由排布。
open_theme: 主题取决于您的选择。
will_show: 页面将展示：{items}。
will_ask: 需要确认您指的是哪一种。
checking_sql: 只检查 SQL，暂不执行。
fetching: 检查 SQL 并读取数据。
building: 排布查询结果。
chatting: 这条消息需要文字回复，不需要页面。
using_tool: 调用工具 {name}。
remembering: 保存您说的内容，供以后使用。
not_remembered: 记忆服务不可用，您说的内容未能保存。

memory_down: 记忆服务不可用，未能回忆任何内容，这条消息也可能不会被记住。
memory_used: 来自记忆：{fact}
truncated: "{title}：仅显示前 {count:,} 行。"
noted: 我会记住：{fact}
no_standing_filter: 这不是长期生效的筛选条件：除非请求中再次说明或用到它定义的词，以后的页面不一定照此处理。
this_page_only: 这只对本页面及其后续修改有效。新页面需要再说一次。
choose: 请回复序号，或其中一个选项的文字。
greeting: 我能把关于数据的问题变成 SQL 和页面，也会记住您告诉我的个人情况。
welcome: 不客气。
known: 您告诉过我：
not_known: 我不知道，您没有告诉过我。
cannot_remember: 记忆服务不可用，没有记住任何内容。请在恢复后再说一次。
cannot_recall: 记忆服务不可用，暂时查不到。请在恢复后重试。
not_about_data: 您的数据回答不了这个问题。如需自由对话，请设置 TALLYTREE_MODEL_URL 和 TALLYTREE_MODEL。
no_source: 尚未连接数据。请用 --data PATH 指定数据库，或运行 `tallytree demo` 试用示例数据。
suggestions: 您可以这样问：
too_many_rounds: 调用工具 {rounds} 轮后仍未得到答案，已停止。请把问题问得更具体一些。

approve_plan: 要展示这个页面吗？{title}
approve_sql: 要执行以下 SQL 吗？
approve_tool: 要用以下参数调用 {name} 吗？
decide: 请回复“批准”（approve）、“拒绝”（reject）并说明原因，或 edit {example}。
decide_several: 回复针对其中第一项。如要回复其他项，请在后面加上编号，例如：approve {id}
rejected: 您拒绝了{action}，因此没有执行。
approved: 您批准的操作结果：
the_plan: 该方案
the_sql: 该 SQL
reason_not_understood: 无法根据您的原因制定新方案，因此没有执行任何操作。
nothing_to_approve: 这里没有等待批准的操作。
edited_title: "{title}（已修改）"
edited_sql: SQL 已由您修改。
edited_plan: 方案已由您修改。
