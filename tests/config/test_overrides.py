import math

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gainer_cli.config.compose import compose
from gainer_cli.config.overrides import expand, parse, quoted
from gainer_cli.errors import InputError

KEYS = ["tau", "seed", "model", "split", "encoder", "task", "hidden", "train.lr", "+x", "~tau"]
PIECES = [*"019.,-e=[]{}():'\\$ *é", "null", "nan", "a", "${", "tau", "range(", "glob(", "int("]
values = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
overrides = st.builds("{}={}".format, st.sampled_from(KEYS), values) | values


def test_values_have_types_and_the_last_one_holds():
    typed = ["tau=0.1", "seed=1", "c=[1,2]", "model=ngr", "split.fold=null", "seed=2"]
    assert parse(typed) == {"tau": 0.1, "seed": 2, "c": [1, 2], "model": "ngr", "split.fold": None}


@given(st.text(st.characters(exclude_categories=["Cs"])) | values)
def test_any_text_survives_quoting(text):
    assert parse([quoted("key", text)]) == {"key": text}


@settings(max_examples=300)
@given(overrides)
@example("split=[1]")
@example("tau=${tau}")
@example("tau=range(0,inf)")
@example("tau=range(0,1,nan)")
@example("tau=int(inf)")
@example("tau={a:1}")
def test_any_override_gives_a_config_or_one_line(override):
    try:
        configs = [compose(run) for run in expand([override])[:2]]
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert configs and all(0 < config.tau < math.inf for config in configs)


@given(st.dictionaries(st.sampled_from("abc"), st.lists(st.integers(-3, 3), min_size=1)))
def test_a_sweep_holds_each_combination_once(axes):
    runs = expand([f"{key}={','.join(map(str, values))}" for key, values in axes.items()])
    assert len({tuple(run) for run in runs}) == len(runs)
    assert len(runs) == math.prod(len(set(values)) for values in axes.values())
    assert all(value in axes[key] for run in runs for key, value in parse(run).items())


@pytest.mark.parametrize(
    ("sweep", "expected"),
    [
        ("tau=range(0.05,0.2,0.05)", [0.05, 0.1, 0.15]),
        ("pool=range(0,0.9,0.3)", [0, 0.3, 0.6]),
        ("split=glob([few*,kf*,all],exclude=all)", ["few-shot", "kfold"]),
        ("c=[1,2],[3]", [[1, 2], [3]]),
        ("x='a,b',null,true", ["a,b", None, True]),
    ],
)
def test_sweeps_keep_their_values(sweep, expected):
    assert [value for run in expand([sweep]) for value in parse(run).values()] == expected


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        ("seed=range(0,1000000000000)", "at most 10,000 runs"),
        ("seed=range(0,101) max_radius=range(1,101)", "at most 10,000 runs"),
        ("seed=range(0,5,0)", "Cannot sweep"),
        ("tau=interval(0,1)", "Cannot sweep"),
        ("model=glob(zzz*)", "matches no value"),
    ],
)
def test_an_impossible_sweep_is_refused(sweep, message):
    with pytest.raises(InputError, match=message):
        expand(sweep.split())
