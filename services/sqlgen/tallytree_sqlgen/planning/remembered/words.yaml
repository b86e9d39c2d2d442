# How facts that change a request are worded. Regular expressions, in any case, with е for ё.
en:
  definitions:
    - 'by (?P<term>.+?),? (?:i|we) (?:\w+ )?mean (?P<meaning>.+)'
    - 'when(?:ever)? (?:i|we) (?:say|write|ask for|talk about) (?P<term>.+?),? (?:i|we) (?:\w+ )?mean (?P<meaning>.+)'
    - '(?:for (?:me|us),? )?(?:an? )?(?P<term>.+?) (?:always means|means|stands for|(?:is|are) defined as|is short for) (?P<meaning>.+)'
    - '(?:(?:i|we) )?define (?P<term>.+?) as (?P<meaning>.+)'
    - '(?:i|we) (?:count|treat|consider) (?P<meaning>.+?) (?:as|to be) (?P<term>.+)'
    - '(?:an? )?(?P<term>.+? (?P<noun>\w+)) (?:is|are) (?:an? |any |the )?(?:(?P=noun)|those|ones?) (?P<condition>.+)'
    - '(?P<term>(?:my|our) .+?) (?:is|are) (?:now |still )?(?P<value>.+?)(?: now)?'
  # How a term's last word, its noun, joins what was said of it.
  conditioned: ["{noun} {condition}", "{noun} with {condition}"]
  valued: ["{noun} {value}", "{value}"]
  fiscal_year: '(?:fiscal|financial) year (?:\w+ )?(?P<edge>start|begin|(?P<ends>end))s? (?:in|on|at)?(?: the (?:start|end) of)?(?P<month>.+)'
  fiscal: [['\bfytd\b', ytd], ['\bfy ?(\d\d)\b', '20\1'], ['\bfy ?(?=\d{4})', ""], ['\bfy\b', year], ['\bfiscal |\bfinancial (?=year|quarter)', ""]]
  relative_year: '\b(?:this|current|last|previous|prior) year\b'
  months: [jan, feb, mar, apr, may, jun, jul, aug, sep, oct, nov, dec]
  marked: "{title} (fiscal)"
  no_fiscal_year: I don't know when your fiscal year starts. Tell me, as in "our fiscal year starts in April".
  no_fiscal_use: I can apply your fiscal year only to the years and quarters of a date column.
  unusable: 'You told me "{fact}", but I can''t work that into this request.'
  confirmed: This is the page that you confirmed for these words before.
zh:
  definitions:
    - '(?:所谓|(?:我们|我)所?说的)(?P<term>.+?)[，,]?就?(?:是指|指的是|是)(?P<meaning>.+)'
    - '(?P<term>.+?)[，,]?(?:是指|指的是|的意思是|定义为|意思就是) ?(?P<meaning>.+)'
    - '(?:我们|我)把(?P<meaning>.+?)(?:叫做|叫作|称为|算作)(?P<term>.+)'
    - '(?P<term>(?:我们|我)的.+?)(?:现在)?是 ?(?P<value>.+)'
  conditioned: ["{condition}的{noun}"]
  valued: ["{value}"]
  fiscal_year: '(?:财年|财政年度)(?:现在)?(?:改成|改为)?[从在于]?(?:每年的?)?(?P<month>.+?)(?P<edge>开始|(?P<ends>结束))'
  fiscal: [['(?:本|这个|今)财年', 今年], ['(?:上一?个?|去年)财年', 去年], ['财年|财政年度', 年], ['财季', 季度]]
  relative_year: '[今去前]年'
  months: ['(?<![1十])[1一]月', '(?<![1十])[2二]月', '[3三]月', '[4四]月', '[5五]月', '[6六]月', '[7七]月', '[8八]月', '[9九]月', '(?:10|十)月', '(?:11|十一)月', '(?:12|十二)月']
  marked: "{title}（财年）"
  no_fiscal_year: 我不知道你们的财年从哪个月开始。请告诉我，例如“我们的财年从4月开始”。
  no_fiscal_use: 财年只能用于日期列的年和季度。
  unusable: 你说过“{fact}”，但我无法把它用在这个请求里。
  confirmed: 这是你之前为同样的请求确认过的页面。
ru:
  definitions:
    - 'под (?P<term>.+?) (?:(?:я|мы) )?(?:име\w+ в виду|понима\w+|подразумева\w+) (?P<meaning>.+)'
    - 'когда (?:я|мы) (?:говор|пиш)\w+ (?P<term>.+?), (?:то )?(?:(?:я|мы) )?(?:име\w+ в виду|подразумева\w+) (?P<meaning>.+)'
    - '(?P<term>(?:мо[йяеи]|наш[аеи]?) .+?) ?[—–-]+ (?:это )?(?P<value>.+)'
    - '(?P<term>.+?) (?:для (?:меня|нас) )?(?:[—–-]+ это|означа[ею]т) (?P<meaning>.+)'
  conditioned: ["{noun} с {condition}", "{noun} {condition}"]
  valued: ["{noun} {value}", "{value}"]
  fiscal_year: '(?:финансов|фискальн)\w+ год (?:\w+ )?(?P<edge>начинается|(?P<ends>заканчивается)) (?P<month>.+)'
  fiscal: [['\b(?:финансов|фискальн)\w+ (?=год|лет|квартал)', ""]]
  relative_year: '\b(?:эт|текущ|прошл|позапрошл|предыдущ)\w+ год'
  months: [январ, феврал, март, апрел, '\bма[йея]\b', июн, июл, август, сентябр, октябр, ноябр, декабр]
  marked: "{title} (финансовый год)"
  no_fiscal_year: Я не знаю, когда начинается ваш финансовый год. Скажите, например, «наш финансовый год начинается в апреле».
  no_fiscal_use: Финансовый год применим только к годам и кварталам столбца с датой.
  unusable: Вы говорили «{fact}», но я не могу применить это к запросу.
  confirmed: Эту страницу вы уже подтверждали для такого запроса.
