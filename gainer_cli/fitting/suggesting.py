"""`suggest` picks the unlabelled rows that are most worth labelling."""

from gainer_cli.datasets.dataset import Dataset
from gainer_cli.errors import InputError
from gainer_cli.fitting import cautions
from gainer_cli.fitting.config import FitConfig
from gainer_cli.progress import note
from gainer_cli.recipes.labelling_rounds import RANDOM_SHARE, Suggestions, suggestions


def suggest(dataset: Dataset, config: FitConfig, count: int, at_random: bool) -> Suggestions:
    if dataset.labelled.all():
        raise InputError("Every row has a label. Add a file of unlabelled texts to pick from.")
    with config.suited_to(dataset).task_on(dataset) as task:
        cautions.check_against_encoder(task, dataset.texts or [])
        if config.run.tuning.minutes:
            note("suggest tunes no encoder, so it picks as with the default preset.")
        picked = suggestions(
            task, count, len(dataset.classes) > 1, 1 if at_random else RANDOM_SHARE
        )
    if len(picked.rows) < count and len(dataset.labels) > config.run.graph.max_texts:
        note(f"The graph's sample has {len(picked.rows):,} to pick from. Raise graph.max_texts.")
    elif len(picked.rows) < count:
        note(f"Only {len(picked.rows):,} distinct text(s) are still without a label.")
    return picked
