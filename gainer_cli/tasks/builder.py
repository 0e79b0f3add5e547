"""Asks the store for a run's artifacts, under keys that cover the code that builds them."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

from gainer_cli.artifacts.code import code_of
from gainer_cli.artifacts.outputs import is_public
from gainer_cli.artifacts.store import Artifact, Draft, Store, Summary
from gainer_cli.config.machine import resolved_engine
from gainer_cli.config.schema import RunConfig
from gainer_cli.config.workspace import Workspace

Artifacts = dict[str, Artifact]

# Their artifacts are costly, so each is keyed by its own imports alone.
SELF_CONTAINED = ("gainer_cli.tasks.encodings", "gainer_cli.tasks.runtime_encodings")
BACKEND = "gainer_cli.sparse.backend"


class Builder:
    """A subclass has a property for each artifact, which is built or found on first use.

    Heavy libraries are imported inside the `build` functions, so a cached stage answers quickly.
    `own` is the user's own data set, if the config names none.
    """

    def __init__(
        self, config: RunConfig, workspace: Workspace, store: Store, own: Artifact | None
    ) -> None:
        self.config, self.workspace, self.store, self.own = config, workspace, store, own

    def artifact(
        self,
        stage: str,
        name: str,
        build: Callable[[Draft], Summary | None],
        settings: Mapping[str, Any] | None = None,
        inputs: Mapping[str, Artifact] | None = None,
        modules: Iterable[str] = (),
        apart_from: Iterable[str] = (),
    ) -> Artifact:
        """The key covers the module of `build`, the subclass's, and all that they import.

        `modules` adds those that `build` imports by name, and `apart_from` leaves some out.
        """
        subclass = [] if build.__module__ in SELF_CONTAINED else [type(self).__module__]
        code = code_of([build.__module__, *subclass, *modules], apart_from)
        device = self.config.device
        engine = resolved_engine(self.config.engine, device)
        backend = {"engine": engine, "device": device} if BACKEND in code.modules else {}
        return self.store.get(
            stage,
            re.sub(r"[^\w-]", "_", name),
            build,
            code=code,
            settings={**(settings or {}), **backend},
            inputs=inputs or {},
            private=self._is_private,
        )

    @cached_property
    def _is_private(self) -> bool:
        """Artifacts copy the user's data, so they are no more readable than its files."""
        folder, files = self.workspace.data_dir, self.config.dataset.files.values()
        supplied = [folder / file.path for file in files if file.path]
        return not is_public([self.own.path] if self.own else supplied)

    def named(self, what: str) -> str:
        return f"{self.config.dataset.name}-{what}"
