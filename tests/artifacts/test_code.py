import pytest

from gainer_cli.artifacts import code, packages


@pytest.fixture
def closure(tmp_path, monkeypatch):
    """closure(text) is the code behind a module gainer_cli.sub.root that holds the text."""

    def forget():
        for cached in (code._closure, code._source, code._files_in):
            cached.cache_clear()

    def closure(text):
        files = {"sub/root": text, "sub/near": "from ..deep import x", "deep": "import scipy.stats"}
        for name, content in ({"__init__": "", "sub/__init__": "", "other": ""} | files).items():
            path = tmp_path / f"gainer_cli/{name}.py"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content)
        forget()
        return code.code_of(["gainer_cli.sub.root"])

    monkeypatch.setattr(code, "ROOT", tmp_path)
    yield closure
    forget()


@pytest.mark.parametrize(
    "text",
    [
        "import gainer_cli.sub.near",
        "import os, gainer_cli.sub.near as near",
        "from gainer_cli.sub import near",
        "from gainer_cli.sub.near import (\n a,\n b,\n)",
        "from gainer_cli.sub.near import *",
        "from . import near",
        "from .near import a",
        "from ..sub import near",
        "class A:\n def f(self):\n  def g():\n   with x:\n    from .near import a",
        "try:\n pass\nexcept OSError:\n from . import near",
        "match x:\n case 1:\n  from . import near",
        "if TYPE_CHECKING:\n from .. import other\nelse:\n from . import near",
        "from . import root, near  # and not: from .. import other",
    ],
)
def test_every_form_of_import_is_followed_to_the_end(closure, text):
    found = closure(text)
    names = {name.removeprefix("gainer_cli") for name in found.modules}
    assert names == {"", ".sub", ".sub.root", ".sub.near", ".deep"}
    assert set(found.packages) == {"python", "scipy"}


def test_packages_count_with_those_that_compute_for_them(closure):
    import sklearn

    found = closure("import json, rich, sklearn.svm, sentence_transformers, absent").packages
    assert found["sklearn"] == sklearn.__version__ and found["absent"] is None
    assert found["torch"] and found["tokenizers"] and not {"json", "rich"} & set(found)


def test_a_package_is_found_under_a_name_that_is_not_its_distributions():
    import hydra

    assert packages.version_of("hydra") == hydra.__version__
