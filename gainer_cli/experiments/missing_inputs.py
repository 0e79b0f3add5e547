"""Finds what a table's runs would lack, before the first of them starts."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from gainer_cli.config.schema import RunConfig, SourceFile
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.download import locate
from gainer_cli.errors import MissingDataError
from gainer_cli.experiments.job import Job
from gainer_cli.experiments.notes import some
from gainer_cli.experiments.runs import Runs
from gainer_cli.experiments.schedule import Work
from gainer_cli.progress import warn
from gainer_cli.tasks.stc_word_graph import corpus_files
from gainer_cli.tasks.word_vectors import e5_of, encoder_named, vector_file
from gainer_cli.text import spacy_model
from gainer_cli.text.encoder_source import pinned

Input = tuple[object, Callable[[], object]]  # what identifies an input, and the call that gets it


def warn_of_missing_inputs(work: Iterable[Work], runs: Runs, fetch: bool) -> None:
    """Name each input that cannot be had, with its remedy and the rows that need it.

    Without `fetch`, a file that would have to be downloaded is taken to be there.
    """
    errors: dict[str, str] = {}
    rows: dict[str, dict[str, None]] = defaultdict(dict)
    for each, run in ((one, run) for one in work for run in one.runs):
        if not isinstance(job := runs.job(run), Job):
            continue
        for identity, get in _inputs(job.config, runs.workspace, fetch):
            if (name := repr(identity)) not in errors:
                errors[name] = _error_of(get)
            if errors[name]:
                rows[errors[name]][f"{each.cell.row.name} ({each.table})"] = None
    for error, names in rows.items():
        warn(f"{some(list(names))} will lack data. {error}")


def _error_of(get: Callable[[], object]) -> str:
    try:
        get()
    except MissingDataError as error:
        return str(error)
    return ""


def _inputs(config: RunConfig, workspace: Workspace, fetch: bool) -> Iterator[Input]:
    def get(files: Iterable[SourceFile], how_to_get: str = "") -> None:
        is_local = workspace.mirror and "://" not in workspace.mirror
        for file in files:
            if fetch or is_local or not file.url:
                locate(file, workspace, how_to_get)

    needs, dataset, vectors = config.model.needs, config.dataset, config.vectors
    sources = vectors.sources if needs.vectors else []
    yield dataset.name, partial(get, dataset.files.values(), dataset.how_to_get)
    if config.model.graph == "word":
        yield config.corpus, lambda: get(corpus_files(config.corpus, workspace))
    if "glove" in sources:
        yield (vectors.archive, "glove"), lambda: get([vector_file(vectors, workspace)])
    if "spacy" in sources:
        yield vectors.spacy_model, partial(spacy_model.revision, vectors.spacy_model)
    encoders = [e5_of(config, workspace)] if "e5" in sources else []
    if needs.encoder or needs.encodings or needs.words or "encoder" in sources:
        encoders.append(config.encoder)
    if config.encoder.second and config.model.graph == "text":
        encoders.append(encoder_named(config.encoder.second, config.encoder, workspace))
    yield from ((each.name, partial(pinned, each)) for each in encoders if each.name and fetch)
