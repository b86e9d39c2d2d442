stage.command: Выполняю команду
help: "Опишите нужную страницу или дайте команду:"
help.help: "/help: список команд."
help.remember: "/remember ТЕКСТ: запомнить факт вашими словами."
help.memories: "/memories [СЛОВА]: показать, что я помню, или найти в памяти."
help.forget: "/forget ID или СЛОВА: удалить одну запись из памяти."
help.summarize: "/summarize: кратко изложить эту ветку и встречи в ней."
usage: "Команда неполная. {usage}"
unknown_command: Команды /{name} нет.
nearest_command: Может быть, /{name}?
all_commands: "Есть такие команды: {items}."
unwanted_files: >-
  Ничего не сделано: этому сообщению файл не нужен. Отправьте его без файла или с одной из команд:
  {items}.

memory_skipped: Для этого сообщения память отключена. Включите её и отправьте его снова.
known_already: "Это я уже знаю: {fact}"
replaced: "Это заменяет прежнее: {fact}"
no_memories: Я пока ничего о вас не помню.
nothing_found: "Не знаю: в памяти об этом ничего нет."
memories_found: "Ближайшие записи:"
more_memories: "Не показано более старых записей: {count}. Для поиска есть /memories СЛОВА."
forgotten: Запись {id} забыта.
nothing_to_forget: Такой записи нет, поэтому ничего не забыто. Список покажет /memories.
which_to_forget: "Ничего не забыто: неясно, какую запись вы имеете в виду:"
forget_by_id: "Укажите её номер, например: /forget {id}"
forget_all: >-
  /forget удаляет по одной записи. Чтобы удалить все, выполните `tallytree memory forget --all`.
remembered_node: Сохранено как запись {ids}.
memories_node: "Показаны записи: {ids}."

heard: "Вот что было сказано:"
not_heard: "Не знаю: не помню, чтобы об этом говорили."
nearly_heard: "Ближайшие реплики:"

language_name: Russian
summarizing: Сокращаю ранние сообщения, чтобы уложиться в лимит модели.
said_by.user: "Пользователь: {text}"
said_by.assistant: "Агент: {text}"
meeting_summary: "Встреча: {title}"
nothing_to_summarize: В этой ветке пока нечего излагать.
extracted_summary: >-
  Это главные реплики, слово в слово. Чтобы получить пересказ, задайте TALLYTREE_MODEL_URL и
  TALLYTREE_MODEL.
model_failed_summary: Модель не дала пересказа, поэтому это главные реплики, слово в слово.
