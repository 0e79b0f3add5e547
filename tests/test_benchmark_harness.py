import subprocess
import sys
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


@pytest.mark.parametrize(
    ("check", "status"),
    [
        ("at_most('a', 2, 2); at_least('b', 2, 2); report('c', 1, 4, 4)", 0),
        ("report('a', 9, 1, None)", 0),
        ("at_most('a', 3, 2)", 1),
        ("at_least('a', 1, 2)", 1),
        ("at_least('a', float('nan'), 2)", 1),
        ("report('a', 1, 3, 4)", 1),
    ],
)
def test_a_missed_target_fails_the_script_after_its_other_checks(check, status):
    script = f"from harness import *; {check}; at_most('last', 1, 2)"
    done = subprocess.run([sys.executable, "-c", script], cwd=BENCHMARKS, capture_output=True)
    assert done.returncode == status
    assert b"last: 1.00" in done.stdout
    assert (b"MISSED" in done.stderr) == bool(status)
