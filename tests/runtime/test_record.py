from dataclasses import dataclass, replace

import numpy as np
import pytest
from scipy import sparse

from gainer_cli.runtime.bundle import HeldBundle
from gainer_cli.runtime.record import Record


@dataclass(frozen=True)
class Inner(Record):
    links: sparse.csr_array


@dataclass(frozen=True)
class Outer(Record):
    words: list[str]
    inner: Inner | None
    weights: np.ndarray | None = None


@pytest.fixture
def bundle():
    bundle = HeldBundle({})
    Outer(["a"], Inner(sparse.eye_array(2, format="csr")), np.arange(3)).write(bundle)
    return bundle


@pytest.mark.parametrize("read", [Outer.read, Outer.open])
def test_each_field_is_a_file_and_each_record_a_folder(bundle, read):
    assert set(bundle.files) == {"words.json", "inner/links.npz", "weights.npy"}
    found = read(bundle)
    assert isinstance(found, Outer) and found.words == ["a"] and found.weights.tolist() == [0, 1, 2]
    assert replace(found, words=[]).inner.links.toarray().tolist() == [[1, 0], [0, 1]]


def test_a_record_with_its_own_layout_is_opened_by_it(bundle):
    class First(Outer):
        @classmethod
        def read(cls, bundle):
            return cls(bundle.get("words") * 2, None)

    assert First.open(bundle).words == ["a", "a"]


def test_none_is_no_file():
    Outer([], None).write(bundle := HeldBundle({}))
    assert list(bundle.files) == ["words.json"] and Outer.read(bundle) == Outer([], None)


def test_an_opened_record_reads_only_what_is_used_and_only_once(bundle):
    bundle.files["weights.npy"] = b"not an array"
    found = Outer.open(bundle)
    assert found.words is found.words and Outer.open(bundle).words is not found.words
    with pytest.raises(ValueError):
        Outer.read(bundle)
