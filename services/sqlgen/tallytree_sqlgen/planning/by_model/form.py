"""The form that a model fills: flat, bounded, and in the data's own names. prompt.md explains it.

A server that enforces the schema makes the model write the fields in this order.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.plans.model import Function, Grain

Text = Annotated[str, Field(max_length=200)]
Operator = Literal[
    "is",
    "is_not",
    "<",
    "<=",
    ">",
    ">=",
    "contains",
    "starts_with",
    "ends_with",
    "is_empty",
    "is_not_empty",
    "during",
    "has_rows",
    "has_no_rows",
]
Chart = Literal[
    "auto", "kpi", "table", "bar", "line", "area", "pie", "scatter", "histogram", "heatmap"
]


class Part(BaseModel):
    # Ignoring an unknown key could drop a filter.
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Filter(Part):
    column: Text
    operator: Operator
    values: tuple[Text, ...] = Field((), max_length=20)


class Measure(Part):
    name: Text
    function: Function | Literal["metric", "formula"]
    of: Text
    filters: tuple[Filter, ...] = Field((), max_length=3)
    hidden: bool = False
    shown_as: Literal["value", "share", "with_previous"] = "value"


class Group(Part):
    column: Text
    grain: Literal["none"] | Grain = "none"


class Query(Part):
    # That of a component of the last page, which this one changes or, if it says no more, keeps.
    id: Text = ""
    title: Text = ""
    measures: tuple[Measure, ...] = Field((), max_length=6)
    group_by: tuple[Group, ...] = Field((), max_length=4)
    list_columns: tuple[Text, ...] = Field((), max_length=12)
    filters: tuple[Filter, ...] = Field((), max_length=8)
    sort_by: Text = ""
    descending: bool = False
    limit: int = Field(0, ge=0, le=100_000)
    limit_per: Text = ""
    chart: Chart = "auto"
    # llama.cpp refuses a schema with a bound of 2,000 or more.
    sql: str = Field("", max_length=1900)


class Answer(Part):
    kind: Literal["page", "missing_data", "changes_data", "not_about_data"]
    missing: tuple[Text, ...] = Field((), max_length=5)
    components: tuple[Query, ...] = Field((), max_length=12)
    title: Text = ""
    facts_used: tuple[int, ...] = Field((), max_length=10)


def mistake(message: str) -> InvalidArgument:
    """Something wrong in a form. The model reads the message and, if it can't mend it, the user."""
    return InvalidArgument("INVALID_PLAN", message)
