stage.command: 正在执行命令
help: 请描述您想要的页面，或使用命令：
help.help: /help：列出所有命令。
help.remember: /remember 内容：按原话记住一件事。
help.memories: /memories [关键词]：列出或搜索我记住的内容。
help.forget: /forget 编号或关键词：删除一条记忆。
help.summarize: /summarize：总结当前分支及其中的会议。
usage: 命令不完整。{usage}
unknown_command: 没有 /{name} 这个命令。
nearest_command: 您是想用 /{name} 吗？
all_commands: 可用的命令有：{items}。
unwanted_files: 这条消息用不到文件，所以没有执行。请去掉文件再发，或改用以下命令：{items}。

memory_skipped: 这条消息关闭了记忆。请开启记忆后再发一次。
known_already: 这个我已经知道了：{fact}
replaced: 它取代了：{fact}
no_memories: 我还没有记住关于您的任何事。
nothing_found: 我不知道：没有相关的记忆。
memories_found: 最相关的记忆：
more_memories: 还有 {count} 条较早的记忆未显示。可用 /memories 关键词 来搜索。
forgotten: 已忘记记忆 {id}。
nothing_to_forget: 没有匹配的记忆，所以什么也没删除。可用 /memories 查看。
which_to_forget: 不确定您指的是哪一条，所以什么也没删除：
forget_by_id: 请用编号指明，例如：/forget {id}
forget_all: /forget 一次只删除一条记忆。要全部删除，请运行 `tallytree memory forget --all`。
remembered_node: 已存为记忆 {ids}。
memories_node: 列出了这些记忆：{ids}。

heard: 当时是这样说的：
not_heard: 我不知道：不记得有人谈过这件事。
nearly_heard: 最接近的发言：

language_name: Chinese
summarizing: 正在总结较早的消息，以免超出模型的上限。
said_by.user: 用户：{text}
said_by.assistant: 助手：{text}
meeting_summary: 会议：{title}
nothing_to_summarize: 当前分支还没有可总结的内容。
extracted_summary: 以上是摘出的主要原话。如需撰写的总结，请设置 TALLYTREE_MODEL_URL 和 TALLYTREE_MODEL。
model_failed_summary: 模型没有给出总结，所以以上是摘出的主要原话。
