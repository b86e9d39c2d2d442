from datetime import UTC, date, datetime
from decimal import Decimal
from uuid import UUID

import pytest

from tallytree.common.v1.common_pb2 import Value
from tallytree.values import from_value, to_json, to_value


@pytest.mark.parametrize(
    ("cell", "as_json"),
    [
        (9007199254740993, 9007199254740993),
        (2**70, "1180591620717411303424"),
        (Decimal("12345678901234567.89"), "12345678901234567.89"),
        (Decimal("1E+3"), "1000"),
        (0.1, 0.1),
        (0, 0),
        (False, False),
        ("", ""),
        (None, None),
        (float("nan"), None),
        (float("-inf"), None),
        (Decimal("NaN"), None),
        (date(2024, 3, 31), "2024-03-31"),
        (datetime(2024, 3, 31, 18, tzinfo=UTC), "2024-03-31T18:00:00+00:00"),
        (UUID(int=1), "00000000-0000-0000-0000-000000000001"),
        (b"\x00\xff", "AP8="),
    ],
)
def test_a_cell_survives_the_wire_exactly(cell, as_json):
    arrived = to_json(from_value(Value.FromString(to_value(cell).SerializeToString())))
    assert (arrived, type(arrived)) == (as_json, type(as_json))
