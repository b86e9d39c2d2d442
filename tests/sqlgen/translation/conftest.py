from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import pytest

from tallytree_cli.sample_data.generate import write_sample_data
from tallytree_sqlgen.catalog.reading import read_sqlite_catalog
from tallytree_sqlgen.planning.composing import plan_page
from tallytree_sqlgen.planning.outcomes import Proposal, Request
from tallytree_sqlgen.planning.translation.translator import translate
from tallytree_sqlgen.queries import prepare
from tests.support.shop import SCHEMA, make_database, reference_rows

NOW = datetime(2024, 3, 31, 20, tzinfo=UTC)


class Asker:
    def __init__(self, path):
        self.path = path
        self.catalog = read_sqlite_catalog(path)

    def translation(self, text):
        return translate(Request(text, self.catalog, NOW))

    def verdict(self, text, before=()):
        previous = self.proposal(before[-1], before[:-1]).components if before else ()
        return plan_page(Request(text, self.catalog, NOW, previous))

    def proposal(self, text, before=()):
        outcome = self.verdict(text, before).outcome
        assert isinstance(outcome, Proposal), (self.translation(text).text, outcome)
        return outcome

    def rows(self, component):
        return reference_rows(self.path, prepare(component.query, self.catalog, NOW).shown_sql)


@pytest.fixture(scope="session")
def database(tmp_path_factory):
    """The shop, the demo's data, or one of schemas/, by name."""

    @cache
    def made(name):
        path = tmp_path_factory.mktemp("languages") / f"{name}.sqlite"
        script = Path(__file__).with_name("schemas") / f"{name}.sql"
        if name == "demo":
            write_sample_data(path, NOW.date())
        else:
            make_database(path, SCHEMA if name == "shop" else script.read_text(encoding="utf-8"))
        return Asker(path)

    return made
