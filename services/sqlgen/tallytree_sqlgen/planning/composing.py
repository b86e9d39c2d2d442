"""Plans a whole page with no language model."""

from tallytree_sqlgen.planning.builtin.search import Verdict, plan_builtin
from tallytree_sqlgen.planning.outcomes import Request


def plan_page(request: Request) -> Verdict:
    return plan_builtin(request)
