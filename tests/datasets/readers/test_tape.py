import json
import shutil

import numpy as np
import pytest

from gainer_cli.config.compose import compose
from gainer_cli.datasets.loading import load
from gainer_cli.datasets.readers.tape import read_cora, tape_splits
from gainer_cli.datasets.splits import make_split
from gainer_cli.errors import InputError


def read(name, workspace):
    return load(compose([f"dataset={name}"], workspace).dataset, workspace)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def provide(name, mirror, workspace):
    (folder := workspace.data_dir / "tape").mkdir(parents=True)
    shutil.copy(mirror / "_derived" / name, folder)


@pytest.mark.parametrize(("name", "top_1"), [("cora-tape", 0.677), ("pubmed-tape", 0.934)])
def test_predictions_line_up_with_the_nodes(real_workspace, name, top_1):
    dataset = read(name, real_workspace)
    assert (dataset.predictions[:, 0] == dataset.labels).mean() == pytest.approx(top_1, abs=5e-4)


@pytest.mark.parametrize("seed", [0, 3])
def test_the_split_is_the_one_that_tape_draws(real_workspace, seed):
    np.random.seed(seed)
    np.random.shuffle(order := np.arange(2708))
    config = compose(["dataset=cora-tape"], real_workspace)
    split = make_split(read("cora-tape", real_workspace), config.split, seed)
    parts = [split.train, split.validation, split.test]
    assert [part.tolist() for part in parts] == list(map(sorted, np.split(order, [1624, 2166])))


def test_a_tiny_graph_is_still_cut_three_ways():
    assert np.bincount(tape_splits(10)[7]).tolist() == [6, 2, 2]


def test_coras_texts_and_explanations_are_read_in_node_order(tmp_path):
    write(tmp_path / "texts/papers", "7\tseven.ps\tmore\n35\tthirty-five.ps\tmore\n")
    write(tmp_path / "texts/extractions/seven.ps", "URL: x\nTitle: Seven\nAbstract: A prime.\n")
    write(tmp_path / "texts/extractions/thirty-five.ps", "Title: Thirty-five\nAuthor: A\n")
    for row, answer in enumerate(["Theory, as it proves", "Rules"]):
        response = {"choices": [{"message": {"content": answer}}]}
        write(tmp_path / f"answers/{row}.json", json.dumps(response))
    dataset = read_cora(
        content=write(tmp_path / "content", "35\t0\t1\tTheory\n7\t1\t1\tCase_Based\n"),
        cites=write(tmp_path / "cites", "7\t35\n7\t99\n"),
        predictions=write(tmp_path / "predictions", "1\r\n0,1,0\r\n"),
        cane_texts=tmp_path / "unread",
        cane_rows=None,
        texts=tmp_path / "texts",
        explanations=tmp_path / "answers",
        ranks=2,
    )
    assert dataset.texts == ["Title: Thirty-five", "Title: Seven\nAbstract: A prime."]
    assert dataset.explanations == ["Theory, as it proves", "Rules"]
    assert dataset.predictions.tolist() == [[1, -1], [0, 1]]
    assert dataset.features.toarray().tolist() == [[0, 1], [1, 1]]
    assert (dataset.labels.tolist(), dataset.edges.tolist()) == ([1, 0], [[1, 0]])


def test_pubmeds_texts_come_from_the_data_folder(real_workspace):
    file = real_workspace.data_dir / "tape/PubMed_orig/pubmed.json"
    papers = [{"TI": f"Paper {row}", "AB": "Insulin."} for row in range(19717)]
    write(file, json.dumps(papers))
    assert read("pubmed-tape", real_workspace).texts[5] == "Title: Paper 5\nAbstract: Insulin."

    write(file, json.dumps(papers[:5]))
    with pytest.raises(InputError, match="19,717 papers"):
        read("pubmed-tape", real_workspace)


def test_an_incomplete_folder_of_explanations_names_the_missing_file(real_workspace):
    (real_workspace.data_dir / "tape/gpt_responses/pubmed").mkdir(parents=True)
    with pytest.raises(InputError, match=r"0\.json is missing"):
        read("pubmed-tape", real_workspace)


def test_the_alignment_with_cane_gives_cora_texts_of_the_same_class(real_workspace, mirror):
    provide("cane_cora_to_linqs.tsv", mirror, real_workspace)
    cora, cane = read("cora-tape", real_workspace), read("cora-text", real_workspace)
    label_of = dict(zip(cane.texts, cane.labels, strict=True))
    same = [label_of[text] == cora.labels[row] for row, text in enumerate(cora.texts) if text]
    assert len(same) == 2277
    assert np.mean(same) > 0.96


def test_the_alignment_with_planetoid_gives_pubmed_words_of_the_same_class(real_workspace, mirror):
    provide("pubmed_linqs_to_planetoid.tsv", mirror, real_workspace)
    tape, planetoid = read("pubmed-tape", real_workspace), read("pubmed", real_workspace)
    for label, name in enumerate(tape.classes):
        theirs = planetoid.features[planetoid.labels == planetoid.classes.index(name)]
        assert tape.features[tape.labels == label].sum(0) == pytest.approx(theirs.sum(0), rel=1e-3)
