"""The default model's speed beside MiniLM alone without a cascade, on one thread.

python benchmarks/cascade.py [speed [SET...]] | [start]
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import at_least, at_most, best_seconds, run_gainer, run_python
from own_files import parts_of, table_of
from threadpoolctl import threadpool_limits

from gainer_cli.config.compose import compose
from gainer_cli.config.workspace import Workspace
from gainer_cli.pipeline import open_task
from gainer_cli.runtime.cores import thread_cap
from gainer_cli.runtime.rows import Rows
from gainer_cli.stages.train import loaded_model, train

SETS = "banking77 trec nice45 r8 sst2 tagmynews mr snippets twitter nice2 clinc150"
BEFORE = ("encoder=minilm", "cascade=false")
TEXTS_TIMED = 300


def model_of(name, *overrides):
    config = compose([f"dataset={name}", "model=gainer-plus", "split=standard", *overrides])
    task = open_task(config, Workspace())
    return task, loaded_model(task, train(task))


def speed(*names):
    thread_cap.set(1)
    ratios = []
    for name in names or SETS.split():
        (task, model), (_, before) = model_of(name), model_of(name, *BEFORE, "refit=false")
        test, labels = task.all_items.take(task.rows.test), task.dataset.labels[task.rows.test]
        texts = np.random.default_rng(0).permutation(np.array(test.texts, object))[:TEXTS_TIMED]
        seconds = []
        for scorer in (model.standalone(), before.standalone()):
            with threadpool_limits(1):
                scorer.score(Rows(["A text."], in_full=True))  # loads the encoders
                seconds.append(best_seconds(lambda s=scorer, t=texts: s.score(list(t)), 1))
        ratios.append(seconds[1] / seconds[0])
        early, right = model.scorer.exit, model.predict(test).argmax(1) == labels
        model.scorer = replace(model.scorer, exit=None)
        cost = (model.predict(test).argmax(1) == labels).mean() - right.mean()
        print(
            f"{name}: layers {[each.layers for each in model.encoders]}, "
            f"{early(test.texts)[0].mean() if early else 0:.0%} leave early at a cost of "
            f"{100 * cost:.2f} points; {len(texts) / seconds[0]:.0f} texts a second, "
            f"{ratios[-1]:.2f} times as many",
            flush=True,
        )
    at_least("Texts a second, geometric mean of the ratios", np.exp(np.log(ratios).mean()), 1.5)
    at_least("  on the slowest set", min(ratios), 0.7)


def start():
    """A fit of 2,000 new rows in a new outputs folder, and the first answer of its model."""
    rows, seconds = parts_of("banking77")[0], []
    file = table_of(rows.take(np.random.default_rng(0).permutation(len(rows.texts))[:2000]))
    with tempfile.TemporaryDirectory() as folder:
        (one := Path(folder, "one.txt")).write_text("Is there any news about the thing I sent?\n")
        for number, overrides in enumerate([(), BEFORE]):
            model, outputs = Path(folder, f"model{number}"), Path(folder, f"outputs{number}")
            typed = ("--text", "text", "--label", "label", "-o", model, "--outputs", outputs)
            fitting = run_gainer("fit", file, *typed, *overrides)[1]
            first = min(run_python(["-m", "gainer_cli", "predict", model, one])[1] for _ in "123")
            seconds.append((fitting, first))
    (fit, first), (fit_before, first_before) = seconds
    at_most(f"A second fit, {fit:.0f} s, over {fit_before:.0f} s", fit / fit_before, 1)
    at_most(
        f"The first answer, {first:.2f} s, over {first_before:.2f} s", first / first_before, 1.3
    )


if __name__ == "__main__":
    if sys.argv[1:]:
        globals()[sys.argv[1]](*sys.argv[2:])
    else:
        speed()
        start()
