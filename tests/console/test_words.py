import re
from pathlib import Path

from playwright.async_api import expect

import tallytree_gateway

STATIC = Path(tallytree_gateway.__file__).parent / "console" / "static"
PLURALS = {"en": {"one", "other"}, "zh": {"other"}, "ru": {"one", "few", "other"}}
MARKUP = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser")


def forms_of(phrase):
    return phrase if isinstance(phrase, dict) else {"other": phrase}


def values_in(phrase):
    return set(re.findall(r"\{(\w+)\}", " ".join(forms_of(phrase).values())))


async def test_every_catalog_has_the_same_phrases_in_three_languages(visit):
    folders = sorted(STATIC.rglob("words"))
    assert folders
    async with visit() as console:
        for folder in folders:
            address = f"/static/{folder.relative_to(STATIC).as_posix()}"
            load = "async (address) => (await import(address)).default"
            catalogs = {
                code: await console.page.evaluate(load, f"{address}/{code}.js") for code in PLURALS
            }
            for code, catalog in catalogs.items():
                assert catalog.keys() == catalogs["en"].keys(), (address, code)
                for key, phrase in catalog.items():
                    where = (address, code, key)
                    assert values_in(phrase) == values_in(catalogs["en"][key]), where
                    assert isinstance(phrase, str) or phrase.keys() >= PLURALS[code], where


async def test_language_and_theme_follow_the_browser_until_they_are_chosen(visit):
    async with visit(locale="ru-RU", color_scheme="dark") as console:
        page, root = console.page, console.page.locator("html")
        await page.get_by_role("textbox", name="Сообщение").fill("черновик")
        await expect(root).to_have_attribute("data-theme", "dark")
        counted = await page.evaluate(
            """async () => {
                const { t } = await import("/static/conversation/words/index.js");
                return [1, 3, 5, 21].map((count) => t("branches", { count }));
            }"""
        )
        assert counted == ["1 ветка", "3 ветки", "5 веток", "21 ветка"]

        await console.choose(console.button("Тема"), "Светлая")
        await console.choose(console.button("Язык"), "中文")
        await expect(page.get_by_role("textbox", name="消息")).to_have_value("черновик")
        await page.reload()
        await expect(root).to_have_attribute("lang", "zh")
        await expect(root).to_have_attribute("data-theme", "light")


def test_no_module_turns_text_into_markup():
    assert not [path.name for path in STATIC.rglob("*.js") if MARKUP.search(path.read_text())]
