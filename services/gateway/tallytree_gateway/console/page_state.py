"""What a viewer has set on a page: values in the filter bar, and marks that were clicked."""

from collections import defaultdict
from typing import Any

from google.protobuf.json_format import MessageToDict, ParseDict, ParseError
from pydantic import BaseModel, Field

from tallytree.errors import InvalidArgument
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb

# A FilterValue in proto3 JSON, where no integer or decimal is rounded.
WireValue = dict[str, Any]


class Pick(BaseModel):
    """A clicked mark. It filters every component but its own."""

    component: str = Field(min_length=1)
    values: dict[str, WireValue]


class PageState(BaseModel):
    values: dict[str, WireValue] = {}
    picks: list[Pick] = Field([], max_length=24)
    language: str = ""
    time_zone: str = ""

    def chosen(self) -> dict[str, dict[str, pb.FilterValue]]:
        in_bar = {key: _read(value) for key, value in self.values.items() if value}
        chosen: dict[str, dict[str, pb.FilterValue]] = defaultdict(dict, {"": dict(in_bar)})
        for pick in self.picks:
            for key, value in pick.values.items():
                chosen[""][key] = _read(value)
                chosen[pick.component][key] = in_bar.get(key, pb.FilterValue())
        return chosen


def to_wire(value: pb.FilterValue) -> WireValue:
    return MessageToDict(value, preserving_proto_field_name=True)


def _read(value: WireValue) -> pb.FilterValue:
    try:
        return ParseDict(value, pb.FilterValue())
    except (ParseError, ValueError, TypeError):
        raise InvalidArgument(
            "INVALID_FILTER_VALUE", "Can't read a filter's value. Reset the filters."
        ) from None
