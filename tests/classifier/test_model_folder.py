import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from gainer_cli.artifacts.hashing import files_under, hash_path
from gainer_cli.artifacts.manifest import MODEL_FORMAT, seal

ROWS = [("red apple", "a"), ("green apple", "a"), ("fast car", "b"), ("slow car", "b")]
FIT = ["fit", "data.csv", "--text", "text", "--label", "label", "model=tfidf-svm"]
LINES = "I forgot my password\nwhere is my parcel\n\n"


def edit_json(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


def saved_by_another_release(folder, change):
    summary = json.loads((folder / "manifest.json").read_text())["summary"]
    edit_json(folder / "about.json", lambda about: change(about["config"]))
    (folder / "manifest.json").unlink()
    seal(folder, "model", summary, MODEL_FORMAT)


def assert_plain_data(folder):
    for file in files_under(folder).values():
        assert file.suffix in (".json", ".npy", ".npz", ".safetensors", ".onnx"), file
        assert file.stat().st_mode == (folder / "manifest.json").stat().st_mode
        if file.suffix == ".npy":
            np.load(file, allow_pickle=False)


def test_a_moved_model_predicts_the_same_in_a_new_process(fit, predict, tickets, workspace):
    fit(tickets, "model=gainer-plus")
    before = predict("model", "--explain", stdin=LINES).out
    moved = Path("model").rename("../moved, é=1")
    Path("data.csv").unlink()
    shutil.rmtree(workspace.outputs)
    typed = [sys.executable, "-m", "gainer_cli", "predict", moved, "--explain"]
    after = subprocess.run(typed, input=LINES.encode(), capture_output=True, check=True)
    assert after.stdout.decode() == before
    assert not workspace.outputs.exists() and not any(Path().iterdir())
    assert_plain_data(moved)


def test_the_encoder_travels_with_the_model(fit, predict, tiny_encoder, workspace):
    shutil.copytree(tiny_encoder, "my-encoder")
    fit(ROWS, "model=gainer-plus encoder=my-encoder")
    before = predict("model", stdin="red apple\nslow car\nzebra")
    shutil.rmtree("my-encoder")
    shutil.rmtree(workspace.outputs)
    assert predict("model", stdin="red apple\nslow car\nzebra").out == before.out
    assert before.labels[:2] == ["a", "b"] and "class prior" not in before.err
    assert_plain_data(Path("model"))


def test_a_change_to_any_file_is_noticed(model, predict):
    for name, file in files_under(model).items():
        content = file.read_bytes()
        for damage in (None, content[:-1], bytes([content[0] ^ 1]) + content[1:]):
            copy = shutil.copytree(model, Path("copy"), dirs_exist_ok=True)
            (copy / name).write_bytes(damage) if damage else (copy / name).unlink()
            assert f"damaged: {name}" in predict(copy, status=2).err


def test_a_newer_format_asks_for_an_upgrade(model, predict):
    copy = shutil.copytree(model, Path("copy"))
    edit_json(copy / "manifest.json", lambda manifest: manifest.update(format_version=99))
    assert "format version 99" in predict(copy, status=2).err


def test_other_folders_are_not_models(fit, predict, workspace):
    fit(ROWS)
    for path in ("absent", ".", "data.csv"):
        assert "is not a gainer model" in predict(path, status=2).err
    run = next((workspace.outputs / "train").glob("file-*"))
    assert "a stage's artifact" in predict(run, status=2).err


def test_settings_that_a_later_release_adds_take_their_defaults(fit, predict):
    def before_they_existed(config):
        del config["text_head"], config["train"]["schedule"], config["max_radius"]
        del config["model"]["settings"]["pairs"]
        config["model"]["source"] = "older.place:Name"

    fit(ROWS)
    expected = predict("model", stdin="apple car\ncar").out
    saved_by_another_release(Path("model"), before_they_existed)
    assert predict("model", stdin="apple car\ncar").out == expected


def test_an_unknown_setting_asks_for_an_upgrade(model, predict):
    copy = shutil.copytree(model, Path("copy"))
    saved_by_another_release(copy, lambda config: config["text"].update(stemming=True))
    message = predict(copy, status=2).err
    assert "Upgrade gainer" in message and "text.stemming" in message


def test_an_empty_folder_or_a_model_is_replaced(fit, predict):
    Path("model").mkdir()
    fit(ROWS, "model=gainer-plus")
    fit([("red apple", "x"), ("fast car", "y")])
    assert predict("model", stdin="apple").labels == ["x"]
    assert not Path("model/scorer").exists()
    assert sorted(path.name for path in Path().iterdir()) == ["data.csv", "model"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o notes", "not a gainer model"),
        ("-o link", "not a gainer model"),
        ("-o website", "not a gainer model"),
        ("-o data.csv", "not a gainer model"),
        ("-o annotated", "holds notes.txt"),
        ("-o .", "the working folder"),
        ("-o ..", "the working folder"),
        ("-o data.csv/model", "not a folder that can be written"),
        ("-o new --outputs new/outputs", "would hold the outputs"),
    ],
)
def test_fit_destroys_nothing_and_says_so_before_training(
    command, model, write_csv, workspace, options, message
):
    write_csv("data.csv", "text,label", ROWS)
    shutil.copytree(model, "annotated")
    for name in ("notes/notes.txt", "annotated/notes.txt", "website/manifest.json"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text('{"files": []}')
    Path("link").symlink_to("notes")
    before = hash_path(Path())
    result = command(*FIT, *options.split())
    assert result.status == 2 and message in result.err
    assert hash_path(Path()) == before and not workspace.outputs.exists()
