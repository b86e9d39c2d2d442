import json

import pytest

from tallytree_orchestrator.chains.records import Record, as_text


@pytest.mark.parametrize("output", [{}, {"output": {"名": '}, "kind": "\0'}, "id": 2**70}])
def test_a_record_is_plain_json_and_reads_back_whatever_the_order_of_its_keys(output):
    fields = {"kind": "ended", "started": 1, "ended": 2, "leg": 0, "kept": {"output": 1}}
    record = Record(**fields, output=output, output_json=as_text(output))

    assert json.loads(record.encode()) == fields | {"output": output}
    assert Record.decode(record.encode()) == record
    assert Record.decode(json.dumps(fields | {"output": output})) == record
