def assert_fails(finished, code, saying):
    """One line that names the cause, and so no traceback."""
    lines = [line for line in finished.stderr.splitlines() if not line.startswith("· ")]
    assert len(lines) == 1, finished.stderr
    assert lines[0].startswith("Error: ")
    assert saying in lines[0]
    assert finished.code == code
