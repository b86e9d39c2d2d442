# What planning says in Russian. en.yaml has the same keys and {places}.

joints:
  and: " и "
  or: " или "
  comma: ", "
  clause: "; "
  sentence: "{text}."
  quoted: «{text}»
  word: " "
  counted: "{count} {unit}"

units:
  day: [день, дня, дней]
  week: [неделя, недели, недель]
  month: [месяц, месяца, месяцев]
  quarter: [квартал, квартала, кварталов]
  year: [год, года, лет]

grains:
  hour: час
  day: день
  week: неделя
  month: месяц
  quarter: квартал
  year: год
  weekday: день недели
  month_of_year: месяц года
  hour_of_day: час суток

# The form that a label takes after "по" and after "число": whole labels, and then endings.
cases:
  by:
    {день: дням, счет-фактура: счетам, день недели: дням недели, месяц года: месяцам года, час суток: часам суток,
     человек: людям, счёт: счетам, самолёт: самолётам, время: времени, имя: именам, пол: полу,
     -авец: авцам, -елец: ельцам, -ынок: ынкам, -исок: искам, -асток: асткам,
     -а: ам, -я: ям, -о: ам, -ие: иям, -ь: ям, -ой: ой, -й: ям, -ы: ам, -ки: кам, -жи: жам,
     -ии: иям, -ли: лям, -б: бам, -в: вам, -г: гам, -д: дам, -ж: жам, -з: зам, -к: кам, -л: лам,
     -м: мам, -н: нам, -п: пам, -р: рам, -с: сам, -т: там, -ф: фам, -х: хам, -ц: цам, -ч: чам}
  of:
    {человек: человек, счет-фактура: счетов, день: дней, сделка: сделок, покупка: покупок,
     -авец: авцов, -елец: ельцев, -авка: авок, -явка: явок, -ия: ий, -ие: ий, -ель: елей,
     -на: н, -жа: ж, -та: т, -ра: р, -га: г, -па: п, -б: бов, -в: вов, -г: гов, -д: дов, -ж: жей,
     -з: зов, -ик: иков, -ек: еков, -л: лов, -м: мов, -н: нов, -п: пов, -р: ров, -с: сов, -т: тов}

periods:
  trailing: последние {span}
  trailing_one: 1 {unit} по сегодня
  to_same_day: "{name} по тот же день"
  to_date: "{unit} по сегодня"
  this_day: сегодня
  this_week: эта неделя
  this_month: этот месяц
  this_quarter: этот квартал
  this_year: этот год
  last_day: вчера
  last_week: прошлая неделя
  last_month: прошлый месяц
  last_quarter: прошлый квартал
  last_year: прошлый год
  ago: "{span} назад"
  ahead: через {span}
  whole: "{span} целиком"
  last_whole: последние полные {span}
  quarter: "{quarter}-й квартал {year} года"
  month: "{month} {year} года"
  months: январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь
  year: "{year} год"
  between: с {first} по {last}
  from: с {first}
  until: по {last}
  all: все даты
  fiscal: "{name} (по финансовому году)"
  resolved: "{name} ({days})"

titles:
  by: "{what} по {groups}"
  by_quoted: "{what} в разрезе {groups}"
  over_time: "{what} по {unit}"
  top_of: "{what} по {things}: топ-{count}"
  bottom_of: "{what} по {things}: последние {count}"
  page: статистика
  top: топ-{count}
  bottom: последние {count}
  except: "кроме: {values}"
  filtered: с отбором

reading:
  count: число {of}
  count_distinct: число разных {of}
  sum: сумма {of}
  avg: среднее {of}
  min: минимум {of}
  max: максимум {of}
  rows: строк в {table}
  metric: "{name} ({definition})"
  narrowed: "{what}, где {test}"
  concat: " и "
  share: "{of} как доля от целого"
  share_within: "{of} как доля внутри каждой группы «{groups}»"
  shift: "{of} {when}"
  compared: рядом — значение {when}
  unfinished: Текущий период ещё не закончился.
  compared_span: "раньше на срок: {span}"
  compared_period: за предыдущий период
  compared_periods: "раньше на число периодов: {count}"
  step: «{name}» — это {plan}
  grain: "{of} ({grain})"
  fiscal: "{grain}, начало финансового года — {month}"
  bins: "{of} интервалами по {width}"
  by: "{what}, в разрезе {groups}"
  details: "{columns} для каждой строки {table}"
  distinct: разные значения {groups}
  where: где {test}
  both: " и "
  either: " или "
  having: только группы, где {test}
  top: первые {count} по показателю «{by}»
  bottom: последние {count} по показателю «{by}»
  per: "{top} в каждой группе «{groups}»"
  sorted_up: по возрастанию «{by}»
  sorted_down: по убыванию «{by}»
  limit: "строк не больше: {count}"
  no_empty_groups: группы без строк не показаны
  empty_groups: группы без строк тоже показаны
  joins: "связи: {joins}"
  inferred: "{join} (определена по данным)"
  is: "{of} — {values}"
  is_not: "{of} — не {values}"
  among: "{of} входит в ({plan})"
  given: "{of} заполнено"
  empty: "{of} пусто"
  not: не ({test})
  anywhere: "{of} содержит {text}"
  start: "{of} начинается с {text}"
  end: "{of} заканчивается на {text}"
  during: "{of} — {days}"
  one_day: "{day}"
  exists: есть строка в {table}
  exists_where: есть строка в {table}, где {test}
  other_chart: Вид «{chart}» не подходит к этому результату, поэтому выбран вид «{instead}».

labels:
  count: число {of}
  count_distinct: число разных {of}
  count_apart: "{of} (количество)"
  count_distinct_apart: "{of} (число разных)"
  sum: "{of}"
  avg: "{of} в среднем"
  min: "{of} (минимум)"
  max: "{of} (максимум)"
  share: "{of} (доля)"
  rate: "доля {part} ({of})"
  previous: "{of}, предыдущий период"
  per: "{of} в среднем ({row})"

choices:
  which: Что из этого вы имеете в виду?
  this: Вы имеете в виду это?
  similar: Не нахожу в данных {words}. Вы имеете в виду это?
  all: «{filter}» во всех компонентах
  last: «{filter}» только в последнем компоненте
  remove: Убрать «{what}»
  no_filters: Убрать все фильтры

refusals:
  unknown: Не нахожу в данных {words}, а отвечать, пропуская слова, не стану. Попробуйте сказать иначе.
  NO_SUCH_DATA: В этих данных нет того, что нужно для ответа. Спросите о том, что в них есть.
  NOT_UNDERSTOOD: Не могу понять, что именно посчитать. Попробуйте сказать проще.
  CANNOT_COMBINE: Это нельзя объединить в один верный ответ. Спросите по отдельности.
  READ_ONLY: Я только читаю данные и никогда их не меняю. Ничего не изменилось.
  part: Не могу разобрать часть «{part}» и не стану её пропускать.
  unfiltered: "Нельзя применить «{filter}» к «{part}»: в данных они не связаны. Спросите об этом отдельно."
  too_many: "Больше компонентов на странице быть не может, предел: {count}. Уберите лишние или начните новую."
  no_component: "Такого компонента на странице нет. Есть: {titles}."
  last_component: Тогда страница останется пустой. Лучше задайте новый вопрос.
  no_filter: Такого фильтра на странице нет.
  no_period: На странице нет периода, который можно сравнить с прежним. Сначала назовите его, например «за прошлый месяц».
  nothing_fits: Ни один компонент нельзя так изменить. Назовите нужный, например «замени второй график на таблицу».
  written_sql: «{part}» — это SQL, изменить его может только языковая модель. Задайте вопрос целиком.
  theme_needs: Для темы «{theme}» нужно поле ({role}), а для «{subject}» в данных его нет.

roles:
  time: дата
  place: страна, регион или город
  category: категория
  entity: названия для рейтинга
  any: признак для группировки

notes:
  default_period: "Период не указан, поэтому взят последний полный в данных: {period}. Можно назвать другой."
  outside_data: Данные есть с {first} по {last}, поэтому за период {period} ничего нет.
  partly_compared: Данные начинаются с {first}, поэтому предыдущий период охвачен не полностью.
  unfiltered: "Компонент «{part}» не изменился: этот фильтр к нему не относится."
  slot_skipped: "Компонент темы «{part}» пропущен: в этих данных у него нет однозначного смысла."
  broken_theme: "Файл темы «{name}» пропущен: {problem}"
  memories: "Учтено из памяти: {facts}."
  model_down: Вместо модели ответил встроенный планировщик. {why}
  memory_down: Память недоступна, поэтому близкие по смыслу слова поискать не удалось.
  written_sql: "Этот SQL написала языковая модель: проверьте, что он отвечает на ваш вопрос."

suggestions:
  by_month: "{what} по месяцам"
  top: "{what} по {things}, топ 5"
  by: "{what} по {group}"
  count: "количество: {things}"
  overview: "обзор: {what}"

charts:
  kpi: показатель
  table: таблица
  bar: столбцы
  line: линия
  area: области
  pie: круговая диаграмма
  scatter: точечная диаграмма
  histogram: гистограмма
  heatmap: тепловая карта

# What the built-in planner and the compiler remark in English.
remarks:
  'Restricted: no access rule lets you see the rows of {tables}".': 'Доступ ограничен: ни одно правило не открывает вам строки {tables}".'
  'Restricted: you see only some rows of {tables}".': 'Доступ ограничен: вам видна только часть строк {tables}".'
  'Passed over {words}".': 'Пропущено: {words}".'
  'No aggregate was named for "{said}", so it is the average.': Для «{said}» не сказано, как считать, поэтому взято среднее.
  'No aggregate was named for "{said}", so it is the {word}.': Для «{said}» не сказано, как считать, поэтому взята сумма.
  One period was named, so it is compared with the present one.: Назван один период, поэтому он сравнивается с текущим.
  'Took "{said}" as "{taken}".': «{said}» понято как «{taken}».
  "A {chart} chart does not fit this result, so it is a {instead}.": Вид «{chart}» не подходит к этому результату, поэтому выбран вид «{instead}».
  'One row of "{table}" can belong to several groups of {group}. It counts once in each, so the groups overlap and do not add up to a total.': Одна строка «{table}» может попасть в несколько групп {group} и учитывается в каждой, поэтому сумма групп не равна итогу.

# Patterns for what a follow-up calls the parts of a page.
page_nouns:
  filter: фильтр|отбор|услови
  chart: график|диаграмм|компонент
  all_time: вс[её] время|весь период|все даты
