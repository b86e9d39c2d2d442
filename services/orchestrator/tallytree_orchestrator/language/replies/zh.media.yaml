help.image: "/image 描述：生成图片"
help.analyze: "/analyze [问题]：询问附带的图片，或上一张图片"
help.meet: "/meet [链接]：从附件或链接导入 Google Meet 会议记录"
help.teams: "/teams [链接]：从附件或链接导入 Microsoft Teams 会议记录"

image.no_model: 要生成图片，请设置 TALLYTREE_IMAGE_MODEL。如果图片不由语言模型的服务器生成，还要设置 TALLYTREE_IMAGE_URL。
image.no_url: 要生成图片，请把 TALLYTREE_IMAGE_URL 设为兼容 OpenAI 的图片接口地址。
image.no_prompt: 请说明要画什么，例如：/image 黎明时的灯塔
image.drawing: 正在生成图片。
image.made: "已生成 {items}。"

analyze.no_model: 要询问图片，请设置 TALLYTREE_MODEL_URL 和 TALLYTREE_MODEL。如果该模型不能识图，请在 TALLYTREE_VISION_MODEL 中指定能识图的模型。
analyze.not_an_image: "无法分析 {name}：它不是 PNG、JPEG、GIF 或 WebP 图片。"
analyze.no_image: 没有可看的图片。请附上一张，例如：/analyze chart.png 有什么值得注意的？
analyze.looking: "正在查看 {items}。"
analyze.describe: 请描述图片的内容，包括其中的文字和数字。

meeting.one_file: 每次请只附上一场会议。
meeting.not_attached: 消息里没有这个文件。请附上后重试。
meeting.no_token: "要从 {service} 获取会议，请把 {setting} 设为您的访问令牌。也可以附上导出的记录：.vtt、.srt、.sbv、.txt 或 .docx。"
meeting.fetching: "正在从 {service} 获取会议记录。"
meeting.remembering: 正在记住会议内容。
meeting.slow: 仍在保存发言。向量模型可能正在加载
meeting.brought: "已导入“{title}”，共 {count} 条发言。"
meeting.lasted: "时长约 {minutes} 分钟。"
meeting.speakers: "发言人及条数：{items}。"
meeting.others: "另有 {count} 人"
meeting.no_speakers: 记录中没有注明发言人。
meeting.remembered: 输入 /summarize 查看摘要，也可以在这里或以后的对话中询问会上说了什么。
meeting.memory_down: 记忆暂时不可用，之后可能想不起这场会议。请稍后再导入一次。/summarize 现在就可以用。
meeting.memory_skipped: 这条消息关闭了记忆，会议没有存入记忆。输入 /summarize 查看摘要。
