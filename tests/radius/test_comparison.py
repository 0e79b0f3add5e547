import runpy
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "scripts" / "compare_radius_rules.py"


def test_on_a_heterophilous_graph_every_rule_can_leave_the_edges_out(real_workspace):
    problem = runpy.run_path(str(SCRIPT))["Problem"]("wisconsin", real_workspace)
    scores = {rule: outcome.score for rule, outcome in problem.outcomes(seed=0)}
    # A GCN, which always smooths, gets about 60.
    assert len(scores) == 6 and min(scores.values()) > 70
