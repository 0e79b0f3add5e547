import csv
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from gainer_cli.config.compose import compose
from gainer_cli.datasets.loading import load
from gainer_cli.datasets.readers.coherence import read_shuffle_test
from gainer_cli.datasets.splits import make_split
from gainer_cli.errors import InputError, MissingDataError
from gainer_cli.text.sentences import split_sentences

RATINGS = ["ratingA1", "ratingA2", "ratingA3", "labelA", *(f"ratingM{i}" for i in range(1, 6))]


def gcdc_text(part, row):
    things = ["budget", "meeting", "report"]
    lines = [f"We discussed the {things[row * i % 3]} at length today." for i in range(6)]
    return f'Re: "{part}", number {row}\n\n' + " ".join(lines)


def write_gcdc(workspace, domain, label=lambda row: row % 3 + 1):
    subject = ["question_title", "question"] if domain == "Yahoo" else ["subject"]
    (workspace.data_dir / "gcdc").mkdir(parents=True)
    for part, rows in {"train": 30, "test": 6}.items():
        path = workspace.data_dir / "gcdc" / f"{domain}_{part}.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(["text_id", *subject, "text", *RATINGS, "labelM"])
            for row in range(rows):
                ratings = [1, 1, 1, label(row), 2, 2, 2, 2, 2, 2]
                writer.writerow([row, *subject, gcdc_text(part, row), *ratings])


@pytest.mark.parametrize(
    ("domain", "window", "hidden", "lr"),
    [
        ("Yahoo", 8, 360, 0.008),
        ("Clinton", 8, 240, 0.01),
        ("Enron", 15, 240, 0.01),
        ("Yelp", 15, 360, 0.008),
    ],
)
def test_gcdc_brings_its_text_label_a_and_the_published_settings(
    workspace, domain, window, hidden, lr
):
    write_gcdc(workspace, domain)
    for model in ("structsim", "sgr", "ngr"):
        config = compose([f"dataset=gcdc-{domain.lower()}", f"model={model}"], workspace)
        assert (config.coherence.window, config.model.settings["hidden"]) == (window, hidden)
        assert (config.train.lr, config.train.epochs) == (lr, 160)
    dataset = load(config.dataset, workspace)
    assert dataset.texts[31] == gcdc_text("test", 1)
    assert dataset.labels.tolist() == [0, 1, 2] * 12


def test_every_gcdc_fold_is_tested_on_the_published_test_file(run, workspace):
    write_gcdc(workspace, "Enron")
    result = run("eval", "dataset=gcdc-enron model=structsim encoder=none train.epochs=2")
    assert [(f["validation"]["n"], f["test"]["n"]) for f in result["folds"]] == [(3, 6)] * 10


def test_absent_gcdc_files_say_how_to_ask_and_where_they_go(run):
    with pytest.raises(MissingDataError, match=r"gcdc.Yelp_train\.csv is missing.*on request"):
        run("eval", "dataset=gcdc-yelp")


def test_a_wrong_gcdc_label_names_its_file(run, workspace):
    write_gcdc(workspace, "Yelp", label=lambda row: row + 1)
    with pytest.raises(InputError, match=r"Yelp_train\.csv, row \d+: labelA is '4'"):
        run("preprocess", "dataset=gcdc-yelp")


def test_cohesentia_has_its_published_counts(real_workspace):
    dataset = load(compose(["dataset=cohesentia"]).dataset, real_workspace)
    assert dataset.classes == ["1", "2", "3", "4", "5"]
    assert np.bincount(dataset.labels).tolist() == [38, 77, 84, 66, 218]


def test_the_shuffle_test_skips_paragraphs_that_would_give_it_away(tmp_path):
    sentences = [f"Line {i} has a well @-@ known <unk> word ." for i in range(8)]
    good = " ".join(sentences)
    path = tmp_path / "train.txt"
    lines = [" = Title = ", good, f'" {good}', f"{good} And", " ".join(sentences[:3]), "<unk>"]
    path.write_text("\n".join(lines))
    original, shuffled = read_shuffle_test(path, pairs=1).texts
    assert original == " ".join(f"Line {i} has a well-known word ." for i in range(8))
    assert shuffled != original
    assert sorted(split_sentences(shuffled)) == split_sentences(original)
    with pytest.raises(InputError, match="from 1 to 1,"):
        read_shuffle_test(path, pairs=2)


def test_an_original_and_its_copy_stay_on_one_side_of_every_fold(real_workspace):
    config = compose(["dataset=wikitext-shuffle"])
    dataset = load(config.dataset, real_workspace)
    assert np.bincount(dataset.labels).tolist() == [500, 500]
    for fold in range(10):
        split = make_split(dataset, replace(config.split, fold=fold), seed=0)
        for rows in (split.train, split.validation, split.test):
            contents = Counter(tuple(sorted(split_sentences(dataset.texts[i]))) for i in rows)
            assert set(contents.values()) == {2}
