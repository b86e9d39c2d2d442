"""Prints each speed ratio beside its target, and fails if one is missed.

    python -m benchmarks.speed.run [--quick] [NAME ...]

A benchmark is a module here with `async def measure(folder, quick) -> list[Result]`.
"""

import argparse
import asyncio
import importlib
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

NAMES = ("turn", "filter_change", "long_conversation", "history", "streams", "large_page")
# Run only when they are named.
LONG_NAMES = ("soak",)


def run_one(name: str, quick: bool) -> bool:
    measure = importlib.import_module(f"benchmarks.speed.{name}").measure
    with tempfile.TemporaryDirectory() as folder:
        results = asyncio.run(measure(Path(folder), quick))
    print(*results, sep="\n", flush=True)
    return all(result.is_met for result in results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    known = (*NAMES, *LONG_NAMES)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    parser.add_argument("--quick", action="store_true", help="fewer rounds and less data")
    args = parser.parse_args()
    if unknown := set(args.names) - set(known):
        parser.error(f"{min(unknown)} is not one of {', '.join(known)}")
    met = []
    for name in args.names or NAMES:
        # A process each, so that none inherits another's heap, caches or threads.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            met.append(process.submit(run_one, name, args.quick).result())
    sys.exit(not all(met))


if __name__ == "__main__":
    # Run as a file, this folder would be on the path in place of the repository.
    sys.path[0] = str(Path(__file__).resolve().parents[2])
    main()
