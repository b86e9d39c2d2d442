help.image: "/image ОПИСАНИЕ: создаёт изображение"
help.analyze: "/analyze [ВОПРОС]: отвечает о приложенном или последнем изображении"
help.meet: "/meet [ССЫЛКА]: добавляет расшифровку Google Meet из файла или по ссылке"
help.teams: "/teams [ССЫЛКА]: добавляет расшифровку Microsoft Teams из файла или по ссылке"

image.no_model: Чтобы создавать изображения, задайте TALLYTREE_IMAGE_MODEL. Если их создаёт не сервер языковой модели, задайте и TALLYTREE_IMAGE_URL.
image.no_url: Чтобы создавать изображения, укажите в TALLYTREE_IMAGE_URL адрес API изображений, совместимого с OpenAI.
image.no_prompt: "Опишите, что нарисовать, например: /image маяк на рассвете"
image.drawing: Создаю изображение.
image.made: "Готово: {items}."

analyze.no_model: Чтобы спрашивать об изображениях, задайте TALLYTREE_MODEL_URL и TALLYTREE_MODEL. Если эта модель их не читает, укажите подходящую в TALLYTREE_VISION_MODEL.
analyze.not_an_image: "Не могу разобрать {name}: это не изображение PNG, JPEG, GIF или WebP."
analyze.no_image: "Изображения нет. Приложите его, например: /analyze chart.png что здесь главное?"
analyze.looking: "Смотрю на {items}."
analyze.describe: Опиши, что на изображении, включая текст и числа.

meeting.one_file: Прикладывайте по одной встрече за раз.
meeting.not_attached: Этого файла в сообщении нет. Приложите его и повторите.
meeting.no_token: "Чтобы загрузить встречу из {service}, укажите свой токен доступа в {setting}. Или приложите расшифровку: .vtt, .srt, .sbv, .txt или .docx."
meeting.fetching: "Загружаю расшифровку из {service}."
meeting.remembering: Запоминаю сказанное.
meeting.slow: Ещё запоминаю реплики. Возможно, загружается модель эмбеддингов
meeting.brought: "Встреча «{title}» добавлена. Реплик: {count}."
meeting.lasted: "Она длилась около {minutes} мин."
meeting.speakers: "Кто говорил и сколько реплик: {items}."
meeting.others: "ещё {count}"
meeting.no_speakers: В расшифровке не указано, кто говорил.
meeting.remembered: Введите /summarize, чтобы получить сводку, или спросите, что говорили о чём-либо, сейчас или в другом разговоре.
meeting.memory_down: Память недоступна, поэтому я могу не вспомнить эту встречу. Добавьте её позже ещё раз. /summarize работает уже сейчас.
meeting.memory_skipped: Для этого сообщения память отключена, и встреча в неё не попала. Введите /summarize, чтобы получить сводку.
