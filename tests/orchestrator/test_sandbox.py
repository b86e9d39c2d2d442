import asyncio

import pytest

from tallytree.errors import TallytreeError
from tallytree_orchestrator.sandbox import Limits, Outcome, PythonSandbox


@pytest.fixture
async def sandbox():
    sandbox = PythonSandbox(Limits(seconds=120, megabytes=32, printed_characters=10))
    yield sandbox
    await sandbox.close()


async def failure_of(sandbox, code):
    with pytest.raises(TallytreeError) as failure:
        await sandbox.run(code)
    return failure.value.reason


async def test_json_goes_in_and_the_last_expression_comes_out(sandbox):
    code = "kept = 1\nprint('x' * 99)\n{'n': input['n'] + 1, 'rest': (float('nan'), '北京')}"
    outcome = await sandbox.run(code, {"input": {"n": 2**63}})

    assert outcome == Outcome({"n": 2**63 + 1, "rest": [None, "北京"]}, "x" * 10, True)
    assert await failure_of(sandbox, "kept") == "CODE_FAILED"


async def test_code_reaches_nothing_and_takes_no_more_than_its_share(sandbox, tmp_path):
    (tmp_path / "private").write_text("private")
    for code, reason in (
        (f"open({str(tmp_path / 'private')!r}).read()", "CODE_FAILED"),
        (f"open({str(tmp_path / 'new')!r}, 'w')", "CODE_FAILED"),
        ("import subprocess", "CODE_FAILED"),
        ("import socket", "CODE_FAILED"),
        ("import os\nos.environ", "CODE_FAILED"),
        ("def f(): f()\nf()", "CODE_FAILED"),
        ("1 +", "CODE_FAILED"),
        ("kept = []\nwhile True: kept.append('x' * 100_000)", "CODE_OUT_OF_MEMORY"),
        ("a = [1]\nfor _ in range(60): a = [a, a]\na", "CODE_RESULT_TOO_LARGE"),
        ("10 ** 100_000", "CODE_RESULT_TOO_LARGE"),
    ):
        assert await failure_of(sandbox, code) == reason, code
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("body", ["pass", "time.sleep(0.1)", "print('x' * 999)"])
async def test_an_endless_loop_is_stopped(body):
    sandbox = PythonSandbox(Limits(seconds=0.3, megabytes=32))
    assert await failure_of(sandbox, f"import time\nwhile True: {body}") == "CODE_TIMED_OUT"
    await sandbox.close()


async def test_other_code_runs_meanwhile_and_cancelling_frees_the_worker(sandbox):
    # More often than there are workers.
    for _ in range(10):
        endless = asyncio.create_task(sandbox.run("while True: pass"))
        assert (await sandbox.run("1 + 1")).value == 2
        assert endless.cancel()
        await asyncio.wait([endless])
