"""Keeps what depends on no data, such as an exported encoder, once for all outputs folders."""

import os
import shutil
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from gainer_cli.artifacts.code import Code
from gainer_cli.artifacts.manifest import MANIFEST, DamagedError
from gainer_cli.artifacts.store import Draft, Store, Summary

STAGE = "preprocess"
SECONDS_KEPT = 30 * 24 * 3600  # after its last use, since each upgrade leaves an entry behind


def through_user_cache(
    name: str, code: Code, settings: Summary, build: Callable[[Draft], Summary], draft: Draft
) -> Summary:
    """Fill the draft from the user's cache, or by `build` alone if that cannot be written.

    A result whose summary says `failed` is not kept, since the cause may pass.
    """
    store = Store(Path(os.getenv("GAINER_CACHE") or user_cache_path("gainer", appauthor=False)))
    try:
        store.root.mkdir(stat.S_IRWXU, parents=True, exist_ok=True)
        try:
            kept = store.get(STAGE, name, build, code=code, settings=settings, inputs={})
            kept.check_all()
        except DamagedError:
            store.force = STAGE
            kept = store.get(STAGE, name, build, code=code, settings=settings, inputs={})
        (kept.path / MANIFEST).touch()
    except OSError:
        return build(draft)
    shutil.copytree(
        kept.path,
        draft.path,
        ignore=shutil.ignore_patterns(MANIFEST),
        copy_function=shutil.copyfile,
        dirs_exist_ok=True,
    )
    for folder in store.folders(STAGE):
        with suppress(OSError):
            is_old = time.time() - (folder / MANIFEST).stat().st_mtime > SECONDS_KEPT
            if is_old or (folder == kept.path and kept.summary.get("failed")):
                shutil.rmtree(folder)
    return kept.summary
