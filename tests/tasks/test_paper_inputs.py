"""preset=paper on small files in the layout of its downloads, and the stand-in for its vectors."""

import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import normalize

from gainer_cli.config.compose import compose
from gainer_cli.datasets.download import mirror_path
from gainer_cli.pipeline import open_task
from gainer_cli.text.encoder import Encoder
from gainer_cli.text.vectors import WordList, WordVectors

LEAD = " my order and my parcel " * 10 + "\n"


def test_the_papers_inputs_are_read_as_they_are_published(workspace, tmp_path):
    config = compose(["preset=paper", "model=sgr", "dataset=stc-example"])
    urls = [config.vectors.archive.url, *(shard.url for shard in config.corpus.shards)]
    archive, first, second = paths = [tmp_path / "mirror" / mirror_path(url) for url in urls]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("glove.6B.50d.txt", "order 9\n")
        packed.writestr("glove.6B.300d.txt", "order 1 2\nparcel 3 4\nrefund 5 6\n")
    pd.DataFrame({"text": ["", " = Shops = \n", ""]}).to_parquet(first)
    pd.DataFrame({"text": [LEAD, " = = Returns = = \n", " refund " * 30]}).to_parquet(second)

    unchecked = replace(config.vectors, archive=replace(config.vectors.archive, sha256=None))
    mirrored = replace(workspace, mirror=str(tmp_path / "mirror"))
    parts = open_task(replace(config, vectors=unchecked), mirrored).graph_parts()
    assert sorted(WordList.read(parts["graph"]).words) == ["order", "parcel"]
    assert WordVectors.read(parts, "cpu").look_up(["parcel"]).tolist() == [[3, 4]]


@pytest.mark.parametrize("model", ["sgr", "ngr", "simplestc", "simplestc-sgc", "tlgnn", "texting"])
def test_one_setting_takes_the_place_of_the_stand_ins(model):
    usual, paper = (compose(["dataset=mr", f"model={model}", *p]) for p in ([], ["preset=paper"]))
    assert (usual.vectors.name, usual.corpus.name) == ("encoder+e5", "wikitext2")
    assert (paper.vectors.member, paper.corpus.name) == ("glove.6B.300d.txt", "wikitext103")


def test_e5_is_a_second_encoder_beside_the_runs_own(workspace, tiny_encoder):
    typed = f"encoder={tiny_encoder} encoder.precision=float32 encoder.pooling=first"
    config = compose([*typed.split(), "vectors=encoder+e5", f"vectors.e5={tiny_encoder}"])
    task = open_task(config, workspace)
    parts, words = task.graph_parts(), WordList.read(task.text.tokens).words
    corpus, expected = WordList.read(parts["vectors"]).words, []
    for pooling in ("first", "own"):
        encode = Encoder(replace(config.encoder, pooling=pooling)).encode
        expected.append(
            normalize(normalize(encode(words)) - normalize(encode(corpus)).mean(axis=0))
        )
    assert set(words) > set(corpus)
    joined = WordVectors.read(parts, "cpu").look_up(words)
    np.testing.assert_allclose(joined, np.hstack(expected), atol=2e-3)
