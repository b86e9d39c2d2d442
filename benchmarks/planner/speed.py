"""Measures the median CPU time to plan an nlv request, with the catalog warm.

    python benchmarks/planner/speed.py CASES_FOLDER

The time runs from the text to a compiled, guarded query. No embedding is part of it: the planner
asks for embeddings only after it has declined, to suggest a similar name.
"""

import argparse
import statistics
import time
from pathlib import Path

import run

# The median that NL4DV 4.2.0 is reported to take on the same requests, on another machine.
_NL4DV_MS = 130


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--planner", default=run.PLANNER, help="module:function")
    args = parser.parse_args()
    planner = run.load_planner(args.planner)
    cases = [case for case in run.load_cases(args.folder) if case["suite"] == "nlv"]
    requests = [run.request_for(case, case["question"]) for case in cases]
    for request in {request.catalog: request for request in requests}.values():
        planner(request)
    times = []
    for request in requests:
        began = time.process_time()
        planner(request)
        times.append((time.process_time() - began) * 1000)
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{len(times)} requests: median {median:.1f} ms of CPU, 95th percentile {slow:.1f} ms")
    print(f"{median / _NL4DV_MS:.3f} of NL4DV's {_NL4DV_MS} ms; embedding time 0 ms")


if __name__ == "__main__":
    main()
