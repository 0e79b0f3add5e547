import sys

import pytest

from gainer_cli.errors import InputError
from gainer_cli.sparse import dgl_engine
from gainer_cli.sparse.backend import Backend


@pytest.mark.parametrize("failure", ["raise OSError('no libdgl.so')", "raise SystemExit(1)"])
def test_a_dgl_that_fails_at_import_leaves_the_work_to_torch(
    tmp_path, monkeypatch, capsys, failure
):
    (tmp_path / "dgl.py").write_text(failure)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "dgl", raising=False)
    monkeypatch.setattr(dgl_engine, "has_dgl", lambda: True)
    for cached in ("installed", "_dgl"):
        monkeypatch.setattr(dgl_engine, cached, getattr(dgl_engine, cached).__wrapped__)
    assert Backend().preferring_dgl().engine == "auto"
    assert "DGL fails at import" in capsys.readouterr().err
    with pytest.raises(InputError, match="engine=torch"):
        Backend("dgl")
