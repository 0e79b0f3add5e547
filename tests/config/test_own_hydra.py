from concurrent.futures import ThreadPoolExecutor

import hydra
from hydra.core.global_hydra import GlobalHydra
from hydra.core.utils import JobRuntime

from gainer_cli.config import own_hydra
from gainer_cli.config.compose import compose


def forget():
    for cached in (own_hydra._composition, own_hydra._listed, own_hydra._repository):
        cached.cache_clear()


def test_the_callers_hydra_is_left_as_it_was(tmp_path):
    (tmp_path / "app.yaml").write_text("mine: 1\n")
    expected = compose(["model=ngr"])
    forget()
    with hydra.initialize_config_dir(str(tmp_path), "theirs", version_base="1.2"):
        instance = GlobalHydra.instance().hydra
        assert compose(["model=ngr"]) == expected
        assert GlobalHydra.instance().hydra is instance and JobRuntime().get("name") == "theirs"
        assert str(hydra.version.getbase()) == "1.2" and hydra.compose("app").mine == 1


def test_threads_compose_at_once():
    forget()
    with ThreadPoolExecutor(4) as threads:
        configs = threads.map(lambda seed: compose([f"seed={9000 + seed}"]), range(4))
    assert [config.seed for config in configs] == [9000, 9001, 9002, 9003]
