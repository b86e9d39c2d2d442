"""Kills services, crashes PostgreSQL and cuts streams under load, then checks that nothing is lost.

    python -m benchmarks.faults [--seed N] [--faults N]

It starts all that it strikes, on loopback. The seed fixes the faults and what each user does; how
they interleave is the machine's. If a promise was broken, it exits with 1 and keeps the logs.
"""

import argparse
import asyncio
import os
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.faults.trial import run_trial
from tests.support.databases import DATABASES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=100)
    options = parser.parse_args()
    # Your own settings must not point it at your data, server or model.
    for name in [name for name in os.environ if name.startswith("TALLYTREE_")]:
        del os.environ[name]

    folder, say = Path(tempfile.mkdtemp(prefix="tallytree-faults-")), partial(print, flush=True)
    say(f"The services' logs are in {folder}.")
    try:
        trial = asyncio.run(run_trial(folder, options.seed, options.faults, say))
    finally:
        DATABASES.close()
    say(trial.report())
    if trial.violations():
        sys.exit(1)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
