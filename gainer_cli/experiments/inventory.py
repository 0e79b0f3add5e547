"""What there is to run, and what has been run."""

from collections.abc import Sequence
from typing import Any

from gainer_cli.artifacts.store import Artifact, Store
from gainer_cli.config.catalog import options, read_yaml
from gainer_cli.config.overrides import expand, parse
from gainer_cli.config.own_hydra import read_option
from gainer_cli.config.workspace import Workspace
from gainer_cli.errors import InputError, unknown
from gainer_cli.progress import warn

Entries = list[dict[str, Any]]


def _files(group: str, workspace: Workspace) -> dict[str, dict[str, Any]]:
    folder = workspace.config_dir
    return {name: read_option(group, name, folder) for name in options(group, folder)}


def datasets(workspace: Workspace) -> Entries:
    def source(files: dict[str, Any]) -> str:
        required = [file for file in files.values() if not file.get("optional")]
        if any(file.get("path") for file in required):
            return "your files"
        return "download" if required else "built in"

    entries = [
        {"name": name, "task": d["task"], "from": source(d.get("files", {})), "about": d["about"]}
        for name, d in _files("dataset", workspace).items()
        if d["task"]
    ]
    return sorted(entries, key=lambda entry: entry["task"])


def models(workspace: Workspace) -> Entries:
    def tasks_where(model: dict[str, Any], *needs: str) -> list[str]:
        def holds(run: dict[str, Any], need: str) -> bool:
            switch = run.get("needs", {}).get(need)
            settings = model | run.get("settings", {}) | {"if-encoder": True}
            return bool(settings[switch] if isinstance(switch, str) else switch)

        return [t for t, run in model["runs"].items() if any(holds(run, need) for need in needs)]

    return [
        {
            "name": name,
            "tasks": list(model["runs"]),
            "transductive": [
                task for task, run in model["runs"].items() if run.get("transductive")
            ],
            "pretrained": tasks_where(model, "vectors", "encoder", "encodings", "words"),
            "about": model["about"],
        }
        for name, model in _files("model", workspace).items()
    ]


def presets(workspace: Workspace) -> Entries:
    return [
        {"name": name, "model": preset.get("model"), "about": preset.get("about", "")}
        for name, preset in _files("preset", workspace).items()
    ]


def tables(workspace: Workspace) -> Entries:
    found = options("table", workspace.config_dir) | options("figure", workspace.config_dir)
    return [{"name": name, "title": read_yaml(path)["title"]} for name, path in found.items()]


def runs(workspace: Workspace, filters: Sequence[str] = ()) -> Entries:
    """List the runs that have those settings, each with the settings in which they differ."""
    from gainer_cli.experiments.run_settings import settings_of

    store, entries = Store(workspace.outputs), {}
    for path in [*store.folders("train"), *store.folders("eval")]:
        try:
            artifact = Artifact(path)
        except InputError as error:
            warn(str(error))
            continue
        manifest, summary = artifact.manifest, artifact.summary
        if manifest["stage"] == "train" and "seed" in manifest["settings"] and "choices" in summary:
            measure = (settings := settings_of(artifact)).get("measure", "accuracy")
            entries[path.name] = {
                "run": path.name,
                "created": manifest["created"],
                "seed": manifest["settings"]["seed"],
                "validation": summary.get("validation", {}).get(measure),
                "test": None,
                "measure": measure,
                "settings": settings,
            }
        elif manifest["settings"].get("run") in entries:
            entry = entries[manifest["settings"]["run"]]
            entry["test"] = summary["test"].get(entry["measure"])
    found = _having(sorted(entries.values(), key=lambda entry: entry["created"]), filters)
    return [entry | {"settings": _differing(entry["settings"], found)} for entry in found]


def _having(entries: Entries, filters: Sequence[str]) -> Entries:
    """Keep the runs with those settings. A list, as in model=sgr,ngr, allows any of its values."""
    known = {key for entry in entries for key in entry["settings"]}
    for text in filters if entries else ():
        options = [parse(each) for each in expand([text])]
        (typed,) = options[0]
        if (key := typed if typed in known else f"model.{typed}") not in known:
            raise unknown("setting of a run", typed, known)
        entries = [e for e in entries if {typed: e["settings"].get(key)} in options]
    return entries


def _differing(own: dict[str, Any], entries: Entries) -> dict[str, Any]:
    """Leave out what follows from the model and the data set, whose defaults differ in much."""
    every, subjects = [entry["settings"] for entry in entries], ("dataset", "model")
    alike = [each for each in every if all(each.get(key) == own.get(key) for key in subjects)]
    return {
        key: value
        for key, value in own.items()
        if key != "seed"
        and any(each.get(key, value) != value for each in (every if key in subjects else alike))
    }
