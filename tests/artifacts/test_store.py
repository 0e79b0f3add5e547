import json

import numpy as np
import pytest
from scipy import sparse

from gainer_cli.artifacts.code import Code
from gainer_cli.artifacts.manifest import ARTIFACT_FORMAT, SealedBundle, seal
from gainer_cli.artifacts.store import Artifact, NotBuiltError, Store
from gainer_cli.errors import InputError
from gainer_cli.runtime.bundle import Bundle


def get(store, value=1, source="a", settings=None, inputs=None, stage="train"):
    def build(draft):
        draft.put("value", value() if callable(value) else value)
        return {"made": True}

    key = {
        "code": Code(frozenset(), source, {}),
        "settings": settings or {},
        "inputs": inputs or {},
    }
    return store.get(stage, "thing", build, **key)


def test_values_come_back_as_they_went_in(tmp_path):
    array, matrix = np.arange(6, dtype=np.int8).reshape(2, 3).T, sparse.eye_array(3, format="csr")
    bundle = Bundle(tmp_path / "new")
    for name, value in {"array": array, "matrix": matrix, "plain": {"é": [0, None]}}.items():
        bundle.put(name, value)
    np.testing.assert_array_equal(bundle.get("array"), array, strict=True)
    assert (bundle.get("matrix") != matrix).nnz == 0
    assert (bundle.get("plain"), bundle.get("absent")) == ({"é": [0, None]}, None)
    assert sorted(file.stem for file in bundle.path.glob("*.*")) == ["array", "matrix", "plain"]


def test_a_pickle_is_neither_written_nor_read(tmp_path):
    objects = np.array([{}], dtype=object)
    with pytest.raises(ValueError, match="allow_pickle"):
        Bundle(tmp_path).put("objects", objects)
    np.save(tmp_path / "objects.npy", objects)
    with pytest.raises(ValueError, match="allow_pickle"):
        Bundle(tmp_path).get("objects")


def test_an_artifact_is_built_once_whatever_the_order_of_its_settings(tmp_path):
    first = get(Store(tmp_path), 1, settings={"a": 1, "b": 2})
    again = get(Store(tmp_path), 2, settings={"b": 2, "a": 1})
    assert (first.cached, again.cached, again.get("value")) == (False, True, 1)
    assert again.summary == {"made": True} and again.manifest["settings"] == {"a": 1, "b": 2}
    recorded = {"format_version", "inputs", "packages", "engine", "seconds", "peak_memory_bytes"}
    assert recorded <= set(again.manifest)


def test_the_key_follows_code_settings_and_the_content_of_inputs(tmp_path):
    store = Store(tmp_path)
    a, same, other = (get(store, v, settings={"n": n}) for n, v in enumerate([1, 1, 2]))
    variants = [{}, {"source": "b"}, {"settings": {"x": 1}}, {"inputs": {"of": a}}]
    paths = [get(store, **variant).path for variant in [*variants, {"inputs": {"of": other}}]]
    assert len(set(paths)) == 5
    assert get(store, inputs={"of": same}).path == paths[3]


def test_force_rebuilds_its_own_stage_once_and_nothing_downstream_is_stale(tmp_path):
    def pair(store, value):
        source = get(store, value)
        return get(store, lambda: source.get("value"), inputs={"of": source}, stage="eval")

    pair(Store(tmp_path), 1)
    assert pair(Store(tmp_path, force="train"), 1).cached
    forcing = Store(tmp_path, force="train")
    assert pair(forcing, 2).get("value") == pair(forcing, 3).get("value") == 2


def test_a_failed_build_leaves_nothing_and_loses_nothing(tmp_path):
    with pytest.raises(ZeroDivisionError):
        get(Store(tmp_path), lambda: 1 / 0)
    assert not [path for path in (tmp_path / "train").iterdir() if path.is_dir()]
    get(Store(tmp_path), 1)
    with pytest.raises(ZeroDivisionError):
        get(Store(tmp_path, force="train"), lambda: 1 / 0)
    assert get(Store(tmp_path), 2).get("value") == 1


def test_a_read_only_store_writes_nothing(tmp_path):
    with pytest.raises(NotBuiltError):
        get(Store(tmp_path, read_only=True))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("value.json", None),
        ("value.json", b"12"),
        ("value.json", b"2"),
        ("manifest.json", None),
        ("manifest.json", b'{"format_version": 1, "fi'),
        ("manifest.json", b'{"format_version": 1, "files": []}'),
        ("manifest.json", b"\xff\xfe\xff"),
    ],
)
def test_damage_is_noticed_and_force_mends_it(tmp_path, name, content):
    file = get(Store(tmp_path)).path / name
    file.unlink() if content is None else file.write_bytes(content)
    with pytest.raises(InputError, match=f"is damaged: {name}.*gainer clean --damaged"):
        get(Store(tmp_path)).get("value")
    assert get(Store(tmp_path, force="train")).get("value") == 1


def test_a_file_that_vanishes_after_opening_is_not_taken_for_an_absent_value(tmp_path):
    artifact = get(Store(tmp_path))
    (artifact.path / "value.json").unlink()
    with pytest.raises(InputError, match=r"is damaged: value\.json"):
        artifact.get("value")


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    artifact = get(Store(tmp_path))
    (artifact.path / "manifest.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(InputError, match=r"format version 99.*Upgrade gainer"):
        Artifact(artifact.path)


def test_each_kind_of_folder_has_a_format_version_of_its_own(tmp_path):
    newer = ARTIFACT_FORMAT + 1
    seal(tmp_path, "model", {}, newer)
    assert SealedBundle(tmp_path, "", newer).format_version == newer
    with pytest.raises(InputError, match=f"version {newer}.*reads up to {ARTIFACT_FORMAT}"):
        Artifact(tmp_path)
