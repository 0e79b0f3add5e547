"""--reject, --precision, audit and --balance, with the default model as `gainer fit` saves it.

python benchmarks/trust.py [scope] [promises] [audit] [balance]
"""

import json
import sys

import numpy as np
from harness import at_least, at_most
from own_files import (
    Rows,
    config_of,
    dataset_of,
    fitted,
    parts_of,
    predicted,
    task_of,
    thinned,
    vectors_of,
)
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.model_selection import cross_val_predict

from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.download import locate
from gainer_cli.fitting import auditing
from gainer_cli.runtime.answering import WITHHELD, Request
from gainer_cli.runtime.errors import RequestError

TEXT_SETS = "banking77 clinc150 hwu64 trec nice45 nice2 r8 sst2 mr snippets tagmynews twitter"
SEEDS, REJECT, PRECISION, FLIPPED = 5, 0.05, 0.95, 0.05


def scope():
    train, test = parts_of("clinc150")
    file = locate(task_of("clinc150").config.dataset.files["file"], Workspace())
    outside = [text for text, _ in json.loads(file.read_bytes())["oos_test"]]
    for encoder, floors in (("minilm", (0.975, 88)), ("none", (0, 0))):
        predictor = fitted(train, f"encoder={encoder}")
        answers = predictor.answer(test.texts + outside, Request(reject=REJECT))
        genuine, rejected = (
            np.arange(len(answers.ranked)) < len(test.texts),
            answers.ranked == WITHHELD,
        )
        name = f"Out of scope on CLINC150, encoder={encoder}"
        at_least(
            f"{name}: AUROC", 100 * roc_auc_score(genuine, answers.familiarity), 100 * floors[0]
        )
        lost = f"caught, with {100 * rejected[genuine].mean():.1f}% of genuine texts lost"
        at_least(f"{name}: {lost}", 100 * rejected[~genuine].mean(), floors[1], "%")


def promises():
    kept = []
    for name in TEXT_SETS.split():
        (train, test), lost, runs = parts_of(name), [], []
        for seed in range(SEEDS):
            predictor = fitted(train, f"seed={seed}")
            answers = predictor.answer(test.texts, Request(reject=REJECT))
            lost.append(100 * (answers.ranked == WITHHELD).mean())
            right = (
                np.array(predictor.answering.classes)[answers.probabilities.argmax(1)]
                == test.labels
            )
            try:
                given = predictor.answering(answers.scores, Request(precision=PRECISION)).ranked[
                    :, 0
                ]
            except RequestError:
                continue
            hits = right[np.argsort(-answers.probabilities.max(1))].cumsum()
            hindsight = (
                np.flatnonzero(hits >= PRECISION * np.arange(1, len(hits) + 1)).max(initial=0) + 1
            )
            answered = given != WITHHELD
            runs.append((right[answered].mean(), answered.mean(), answered.sum() / hindsight))
        at_most(
            f"{name}: {np.mean(lost):.1f}% lost at --reject, from 5%", abs(np.mean(lost) - 5), 2
        )
        kept += [run[0] >= PRECISION for run in runs]
        precision, share, of_best = 100 * np.mean(runs or [(np.nan,) * 3], axis=0)
        held = sum(run[0] >= PRECISION for run in runs)
        print(
            f"  --precision held in {held} of {len(runs)}: {precision:.1f}% right of {share:.1f}%"
        )
        if name == "banking77":
            at_least("  Rows answered, of the best threshold's in hindsight", of_best, 90, "%")
    at_least(f"The promise held in {sum(kept)} of {len(kept)} runs", 100 * np.mean(kept), 90, "%")


def audit():
    """cleanlab gets its usual input: out-of-fold logistic regression on the same vectors."""
    from cleanlab.rank import get_label_quality_scores

    train, rng = parts_of("banking77")[0], np.random.default_rng(1)  # seed 0 chose the score
    x = np.stack([vectors_of("banking77")[text] for text in train.texts])
    classes, labels = np.unique(train.labels, return_inverse=True)

    def out_of_fold(y, c):
        return cross_val_predict(
            LogisticRegression(C=c, max_iter=300), x, y, method="predict_proba"
        )

    confusion = (
        np.eye(len(classes))[labels].T @ out_of_fold(labels, 10) * (1 - np.eye(len(classes)))
    )
    flips = rng.permutation(len(labels))[: round(FLIPPED * len(labels))]
    for kind, floor, others in (
        ("at random", 92, (labels + rng.integers(1, len(classes), len(labels))) % len(classes)),
        ("to the most confusable class", 0, confusion.argmax(1)[labels]),
    ):
        noisy = labels.copy()
        noisy[flips] = others[flips]
        doubts = auditing.audit(
            dataset_of(Rows(train.texts, classes[noisy])), config_of(), len(flips)
        )
        ours = 100 * np.isin(doubts.rows, flips).mean()
        theirs = max(
            100 * np.isin(np.argsort(quality)[: len(flips)], flips).mean()
            for probabilities in (out_of_fold(noisy, 1), out_of_fold(noisy, 10))
            for method in ("self_confidence", "normalized_margin")
            for quality in [get_label_quality_scores(noisy, probabilities, method=method)]
        )
        name = f"Flips {kind} in the top 5%; cleanlab's best of four has {theirs:.1f}%"
        at_least(name, ours, max(floor, round(theirs, 1)), "%")


def balance():
    for name in ("banking77", "snippets"):
        train, test = parts_of(name)
        plain, balanced = (
            100 * f1_score(test.labels, predicted(predictor, test.texts), average="macro")
            for each in (False, True)
            for predictor in [fitted(thinned(train, 100), balance=each)]
        )
        at_least(
            f"{name} thinned 100 to 1: macro F1 with --balance", balanced, round(plain, 2), "%"
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (scope, audit, balance, promises)}
    for name in sys.argv[1:] or parts:
        parts[name]()
