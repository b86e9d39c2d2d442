"""The renderer's own few words and number marks, in each language."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Words:
    language: str = "en"
    thousands: str = ","
    point: str = "."
    # Short forms for the numbers on an axis, the largest first.
    magnitudes: tuple[tuple[float, str], ...] = ((1e12, "T"), (1e9, "B"), (1e6, "M"))
    none: str = "(none)"
    blank: str = "(blank)"
    any_value: str = "any"
    rows: str = "Rows"
    show_more: str = "Show more rows"
    copy: str = "Copy"
    copied: str = "Copied"
    others: str = "{count} others"
    share: str = "Share of this chart"
    empty: str = "No rows match."
    no_result: str = "This part of the page has no result."
    truncated: str = "The query has more rows than the {count} returned here."
    partly_drawn: str = "The chart shows {drawn} of {count} rows. All {count} are under Rows."
    partly_pictured: str = "The chart shows {drawn} of {count} rows."
    not_drawn: str = "This chart could not be drawn. Its data is under Rows."
    needs_script: str = "Turn on JavaScript to see this page. It needs no network."
    licences: str = "Licences of the chart libraries"
    reading: str = "How it was read"
    reading_in_short: str = "Reading"
    against_previous: str = "vs {value} before"
    against_last_year: str = "vs {value} a year earlier"
    no_previous: str = "No previous value to compare with"
    previous_zero: str = "The previous value was 0"
    points: str = "{number} pp"
    unfiltered: str = "Not filtered by {filters}."
    restricted: str = "An access rule hides some rows."
    omitted: str = "Parts of this page left out, as the viewer may not see their data: {count}."
    first_rows: str = "The first {drawn} of {count} rows are shown."
    first_columns: str = "The first {drawn} of {count} columns are shown."


_ENGLISH = Words()
_TRANSLATIONS = (
    Words(
        language="zh",
        magnitudes=((1e12, "万亿"), (1e8, "亿"), (1e4, "万")),
        none="（无）",
        blank="（空白）",
        any_value="全部",
        rows="数据行",
        show_more="显示更多行",
        copy="复制",
        copied="已复制",
        others="其他 {count} 项",
        share="占本图比例",
        empty="没有符合条件的数据。",
        no_result="页面的这一部分没有结果。",
        truncated="查询结果不止这里返回的 {count} 行。",
        partly_drawn="图表显示了 {count} 行中的 {drawn} 行，其余见“数据行”。",
        partly_pictured="图表显示了 {count} 行中的 {drawn} 行。",
        not_drawn="无法绘制此图表，数据见“数据行”。",
        needs_script="请启用 JavaScript 以查看此页面，无需联网。",
        licences="图表库的许可证",
        reading="统计口径",
        reading_in_short="口径",
        against_previous="上期为 {value}",
        against_last_year="去年同期为 {value}",
        no_previous="没有上期数据可比",
        previous_zero="上期为 0",
        points="{number} 个百分点",
        unfiltered="未按{filters}筛选。",
        restricted="访问规则隐藏了部分数据。",
        omitted="查看者无权查看部分数据，页面有 {count} 个部分未显示。",
        first_rows="显示 {count} 行中的前 {drawn} 行。",
        first_columns="显示 {count} 列中的前 {drawn} 列。",
    ),
    Words(
        language="ru",
        thousands="\N{NO-BREAK SPACE}",
        point=",",
        magnitudes=((1e12, " трлн"), (1e9, " млрд"), (1e6, " млн")),
        none="(нет)",
        blank="(пусто)",
        any_value="все",
        rows="Строки",
        show_more="Показать ещё",
        copy="Копировать",
        copied="Скопировано",
        others="Прочие ({count})",
        share="Доля на диаграмме",
        empty="Подходящих строк нет.",
        no_result="Для этой части страницы нет результата.",
        truncated="Получены не все строки запроса, а только {count}.",
        partly_drawn="Строк на диаграмме: {drawn} из {count}. Остальные — в разделе «Строки».",
        partly_pictured="Строк на диаграмме: {drawn} из {count}.",
        not_drawn="Не удалось построить диаграмму. Данные — в разделе «Строки».",
        needs_script="Включите JavaScript, чтобы увидеть страницу. Сеть не нужна.",
        licences="Лицензии библиотек для диаграмм",
        reading="Как посчитано",
        reading_in_short="Расчёт",
        against_previous="было {value}",
        against_last_year="годом ранее: {value}",
        no_previous="Нет прошлого значения для сравнения",
        previous_zero="Прошлое значение равно 0",
        points="{number} п. п.",
        unfiltered="Не применён фильтр: {filters}.",
        restricted="Правило доступа скрывает часть строк.",
        omitted="Часть блоков скрыта ({count}): у читателя нет прав на их данные.",
        first_rows="Показаны первые строки: {drawn} из {count}.",
        first_columns="Показаны первые столбцы: {drawn} из {count}.",
    ),
)


def words_for(language: str) -> Words:
    """The words for a tag such as "zh" or "ru-RU". Any other language gets English."""
    primary = language.lower().replace("_", "-").partition("-")[0]
    return next((words for words in _TRANSLATIONS if words.language == primary), _ENGLISH)
