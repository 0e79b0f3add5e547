from dataclasses import replace

import pytest

from gainer_cli.config.catalog import options
from gainer_cli.config.compose import compose
from gainer_cli.errors import InputError

LAYERED_MODEL = """
name: layered
about: Each block sets one key fewer than the block before it.
runs:
  stc: {source: "nodes.sgr:SGR", graph: word, needs: {radius: adaptive}}
hidden: 1
adaptive: false
tuned:
  mr/few-shot: {seed: 5, hidden: 5}
  mr: {seed: 4, tau: 4}
  few-shot: {seed: 3, tau: 3, max_radius: 3}
  stc: {seed: 2, tau: 2, max_radius: 2, train.epochs: 2, vectors: glove}
  all: {seed: 1, tau: 1, max_radius: 1, train.epochs: 1, train.lr: 1}
"""


@pytest.fixture
def with_file(workspace, tmp_path):
    def with_file(name, content):
        path = tmp_path / "my conf, é" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
        return replace(workspace, config_dir=path.parents[1])

    return with_file


@pytest.mark.parametrize("task", options("task"))
def test_each_task_brings_an_offline_example(task):
    config = compose([f"task={task}"])
    assert (config.dataset.name, config.dataset.files) == (f"{task}-example", {})
    assert config.encoder.name is None


def test_a_data_set_brings_its_task_and_split():
    assert compose(["dataset=cora"]).task == "tag"
    assert compose(["dataset=mr"]).split.name == "few-shot"
    assert compose(["dataset=mr", "split=kfold"]).split.name == "kfold"


def test_narrower_blocks_win_and_the_command_line_wins_over_all(with_file):
    workspace = with_file("model/layered.yaml", LAYERED_MODEL)
    c = compose(["model=layered", "dataset=mr"], workspace)
    assert (c.train.lr, c.train.epochs, c.max_radius, c.tau, c.seed) == (1, 2, 3, 4, 5)
    assert (c.vectors.name, c.model.settings["hidden"], c.model.needs.radius) == ("glove", 5, False)
    typed = ["seed=6", "model.hidden=6", "adaptive=true", "model=layered", "dataset=mr"]
    c = compose(typed, workspace)
    assert (c.seed, c.model.settings["hidden"], c.model.needs.radius) == (6, 6, True)
    assert compose(["model=layered"], workspace).vectors.name == "svd"


def test_one_config_leaves_no_trace_in_the_next():
    before = compose([])
    assert compose(["train.lr=0.5", "hidden=7", "dataset.options.file=x"]) != before == compose([])


def test_a_value_may_refer_to_another():
    assert compose(["seed=7", "max_radius=${seed}"]).max_radius == 7


def test_an_encoder_may_be_any_name():
    assert compose(["encoder=owner/model"]).encoder.name == "owner/model"
    assert compose(["dataset=mr", "encoder=null"]).encoder.name is None


def test_a_vector_file_chooses_its_group(workspace, tmp_path):
    workspace = replace(workspace, vectors_file=tmp_path / "v.txt")
    assert compose([], workspace).vectors.name == "glove"
    with pytest.raises(InputError, match="goes with vectors=glove"):
        compose(["vectors=svd"], workspace)


@pytest.mark.parametrize(
    ("group", "content", "message"),
    [
        ("split", "name: [", "not valid YAML"),
        ("split", "- random", "holds no settings"),
        ("split", "name: random\nshotz: 3", "split.shotz=3 is not valid"),
        ("dataset", "name: mine\nabout: x\nreader: y", "dataset.task is missing"),
        ("dataset", "task: stc\nsettings: [a]", "`settings` in .*mine.yaml"),
        ("dataset", "task: stc\nsettings: [a]", "`settings` in .*mine.yaml"),
        ("dataset", "task: stc\nsettings: {tua: 1}", "Nearest: tau.* set in .*mine.yaml"),
        ("model", "tuned: {all: 3}", "`tuned.all` in .*mine.yaml"),
        ("model", "defaults: [absent]", "Could not load 'model/absent'"),
        ("model", "defaults: [sgr]\nruns: {stc: {needs: {radius: no-such}}}", "needs.radius"),
        ("model", "defaults: [sgr]\nruns: {stc: {source: my.file.py}}", "package.module:Name"),
        ("split", "name: random\nname: kfold", "duplicate key"),
        ("model", "name: mine", "declares no task under `runs`"),
    ],
)
def test_a_broken_config_file_gives_one_message(with_file, group, content, message):
    with pytest.raises(InputError, match=message):
        compose([f"{group}=mine"], with_file(f"{group}/mine.yaml", content))


def test_a_data_sets_block_lies_between_two_of_the_models(with_file):
    with_file("model/layered.yaml", LAYERED_MODEL)
    dataset = "name: mine\ntask: stc\nabout: x\nreader: a:b\n"
    settings = "{split: few-shot, train.epochs: 9, max_radius: 9, vectors: spacy}"
    workspace = with_file("dataset/mine.yaml", f"{dataset}settings: {settings}")
    c = compose(["model=layered", "dataset=mine"], workspace)
    assert (c.split.name, c.vectors.name, c.train.epochs, c.max_radius) == (
        "few-shot",
        "spacy",
        9,
        3,
    )


def test_a_users_task_file_sets_its_data_set_and_model(with_file):
    workspace = with_file("task/tag.yaml", "name: tag\nsettings: {dataset: cora, model: gcn}")
    config = compose(["task=tag"], workspace)
    assert (config.dataset.name, config.model.name) == ("cora", "gcn")


def test_an_unknown_block_in_a_task_file_is_not_ignored(with_file):
    with pytest.raises(InputError, match="no key `brings`"):
        compose(["task=tag"], with_file("task/tag.yaml", "name: tag\nbrings: {dataset: cora}"))
