"""Fits the built-in planner's confidence weights, on the English cases of the tuning part.

    python benchmarks/planner/fit.py CASES_FOLDER [--threshold 0.6]

It is a logistic regression in which no sign of doubt may count in a plan's favour.
"""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import run
from numpy.typing import NDArray

from tallytree_sqlgen.planning.builtin import confidence
from tallytree_sqlgen.planning.builtin.search import prepare_search
from tallytree_sqlgen.planning.outcomes import NotAboutData, Outcome, Proposal, Request

# Each weight is pulled towards this, so that a sign which is rare here still counts elsewhere.
_PRIOR = 0.5
_PULL = 2.0
_STEPS = 20_000


@dataclass
class _BestPlan:
    """A planner that always answers with its best plan, and keeps that plan's signs."""

    signs: dict[str, float] | None = None
    outcome: Outcome = NotAboutData()  # noqa: RUF009

    def __call__(self, request: Request) -> "_BestPlan":
        search = prepare_search(request)
        search.run()
        self.signs, self.outcome = None, NotAboutData()
        if search.found:
            self.signs = confidence.signs(search)
            self.outcome = Proposal("", (search.found[0][1],), "builtin")
        return self


def _regress(signs: NDArray[np.float64], right: NDArray[np.float64]) -> tuple[float, list[float]]:
    bias, weights = 0.0, np.full(signs.shape[1], _PRIOR)
    for _ in range(_STEPS):
        error = 1 / (1 + np.exp(signs @ weights - bias)) - right
        bias -= error.mean()
        slope = (_PULL * (weights - _PRIOR) - signs.T @ error) / len(right)
        weights = np.maximum(weights - slope, 0)
    return bias, weights.tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--threshold", type=float, default=0.6)
    parser.add_argument("--translated-threshold", type=float, default=0.85)
    args = parser.parse_args()
    score, planner = run.load_scorer(args.folder).score, _BestPlan()
    rows: list[dict[str, float]] = []
    right: list[bool] = []
    for case in run.load_cases(args.folder):
        if case["part"] == "tuning" and case["lang"] == "en":
            said = run.predict_or_fail(case, planner)
            if planner.signs and said["status"] == "answered":
                figures = score([case | {"database": case["path"]}], [said], Path())
                rows.append(planner.signs)
                right.append(bool(figures[case["suite"]]["right"]))
    table = np.array([list(row.values()) for row in rows], dtype=float)
    bias, weights = _regress(table, np.array(right, dtype=float))
    model = {
        "threshold": args.threshold,
        "translated_threshold": args.translated_threshold,
        "bias": round(bias, 2),
        "weights": {name: round(weight, 2) for name, weight in zip(rows[0], weights, strict=True)},
    }
    confidence.WEIGHTS.write_text(json.dumps(model, indent=2) + "\n", encoding="utf-8")
    chances = 1 / (1 + np.exp(table @ np.array(weights) - bias))
    for threshold in (0.3, 0.4, 0.5, 0.6, 0.7, 0.8):
        held = np.array(right)[chances < threshold]
        print(
            f"below {threshold}: {held.sum()} right and {(~held).sum()} wrong plans are held back"
        )


if __name__ == "__main__":
    main()
