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
    rows: str = "Rows"
    show_more: str = "Show more rows"
    others: str = "{count} others"
    share: str = "Share of this chart"
    empty: str = "No rows match."
    no_result: str = "This part of the page has no result."
    truncated: str = "The query has more rows than the {count} returned here."
    partly_drawn: str = "The chart shows {drawn} of {count} rows. All {count} are under Rows."
    not_drawn: str = "This chart could not be drawn. Its data is under Rows."
    needs_script: str = "Turn on JavaScript to see this page. It needs no network."
    licences: str = "Licences of the chart libraries"


_ENGLISH = Words()
_TRANSLATIONS = (
    Words(
        language="zh",
        magnitudes=((1e12, "万亿"), (1e8, "亿"), (1e4, "万")),
        none="（无）",
        blank="（空白）",
        rows="数据行",
        show_more="显示更多行",
        others="其他 {count} 项",
        share="占本图比例",
        empty="没有符合条件的数据。",
        no_result="页面的这一部分没有结果。",
        truncated="查询结果不止这里返回的 {count} 行。",
        partly_drawn="图表显示了 {count} 行中的 {drawn} 行，其余见“数据行”。",
        not_drawn="无法绘制此图表，数据见“数据行”。",
        needs_script="请启用 JavaScript 以查看此页面，无需联网。",
        licences="图表库的许可证",
    ),
    Words(
        language="ru",
        thousands="\N{NO-BREAK SPACE}",
        point=",",
        magnitudes=((1e12, " трлн"), (1e9, " млрд"), (1e6, " млн")),
        none="(нет)",
        blank="(пусто)",
        rows="Строки",
        show_more="Показать ещё",
        others="Прочие ({count})",
        share="Доля на диаграмме",
        empty="Подходящих строк нет.",
        no_result="Для этой части страницы нет результата.",
        truncated="Получены не все строки запроса, а только {count}.",
        partly_drawn="Строк на диаграмме: {drawn} из {count}. Остальные — в разделе «Строки».",
        not_drawn="Не удалось построить диаграмму. Данные — в разделе «Строки».",
        needs_script="Включите JavaScript, чтобы увидеть страницу. Сеть не нужна.",
        licences="Лицензии библиотек для диаграмм",
    ),
)


def words_for(language: str) -> Words:
    """The words for a tag such as "zh" or "ru-RU". Any other language gets English."""
    primary = language.lower().replace("_", "-").partition("-")[0]
    return next((words for words in _TRANSLATIONS if words.language == primary), _ENGLISH)
