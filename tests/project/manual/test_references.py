"""What the manual points to exists: pages, headings, settings, reasons and formats."""

import re
from functools import cache

import pytest

from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.migrations import known_revisions
from tests.project.manual.pages import PAGES, table, text_of, tokens_of
from tests.support.hosting import SERVICES
from tests.support.needs import ROOT

SOURCE_FOLDERS = ("benchmarks", "cli", "deploy", "protos", "runtime", "sdk", "services")
CODE = re.compile(r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b")
# Misspelt on purpose, to show what the doctor says.
NOT_SETTINGS = {"signin"}
# Names of other programs and of the tests, and placeholders.
NOT_OUR_CODES = re.compile(
    r"(TALLYTREE|OTEL|OLLAMA|COMPOSE|HTTPS?)_.*|CASES_FOLDER|NOT_SERVING|QDRANT_TEST_URL|TEST_STORE"
)


def links_of(path):
    inline = [child for token in tokens_of(path) for child in token.children or ()]
    targets = [child.attrs.get("href") or child.attrs.get("src") for child in inline]
    return [target for target in targets if target and "://" not in target]


def anchors_of(path):
    tokens = tokens_of(path)
    titles = [tokens[n + 1].content for n, t in enumerate(tokens) if t.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@cache
def source():
    paths = [path for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*")]
    kept = [path for path in paths if path.suffix in (".py", ".proto", ".yaml")]
    return "\n".join(path.read_text(encoding="utf-8") for path in kept)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    broken = []
    for link in links_of(PAGES[page]):
        name, _, anchor = link.partition("#")
        target = PAGES[page].parent / name if name else PAGES[page]
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    assert broken == []


def test_the_readme_leads_to_every_page():
    linked = {link.partition("#")[0] for link in links_of(PAGES["README"])}
    assert {f"docs/{page}.md" for page in PAGES if page != "README"} - linked == set()


def test_the_pages_that_the_source_names_exist():
    assert set(re.findall(r"\bdocs/([a-z-]+)\.md", source())) - PAGES.keys() == set()


def test_every_variable_is_a_setting():
    manual = "\n".join(map(text_of, PAGES))
    names = {name.lower() for name in re.findall(r"TALLYTREE_([A-Z_]*[A-Z])\b", manual)}
    assert names - Settings.model_fields.keys() == NOT_SETTINGS


def test_every_reason_is_in_the_source():
    settings = {name.upper() for name in Settings.model_fields}
    known = set(CODE.findall(source()))
    # An enum's value and a setting may be named without their prefix.
    endings = {name.split("_", n)[-1] for name in known | settings for n in range(4)}
    unknown = {
        (page, code)
        for page in PAGES
        for code in CODE.findall(text_of(page))
        if code not in endings and not NOT_OUR_CODES.fullmatch(code)
    }
    assert unknown == set()


@pytest.mark.parametrize("service", SERVICES)
def test_the_stores_have_the_versions_that_are_listed(service):
    [listed] = [row[1] for row in table("upgrading", "Format") if f"{service}'s" in row[0]]
    migrations = ROOT / "services" / service / f"tallytree_{service}" / "migrations"
    assert listed == known_revisions(migrations)[-1]
