"""One floor for each task, a few points under what two seeds give, with no encoder to download."""

import pytest


@pytest.mark.parametrize(
    ("overrides", "floor"),
    [
        # Without the graph, model=mlp gives 0.61.
        ("dataset=cora model=sgr", 0.82),
        ("dataset=trec model=gainer-plus encoder=none", 0.86),
        (
            "dataset=wikitext-shuffle model=gainer-plus encoder=none split=random split.test=0.4",
            0.65,
        ),
    ],
    ids=["tag", "stc", "coherence"],
)
def test_accuracy_on_real_data(run, real_workspace, overrides, floor):
    assert run("eval", overrides, real_workspace)["test"]["accuracy"] >= floor
