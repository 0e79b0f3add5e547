"""Predicts nodes with a saved graph model: its own by id, and new ones by their edges."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from gainer_cli.classifier.saved_model import Prediction, SavedModel
from gainer_cli.config.user_data import InputSpec
from gainer_cli.datasets.readers.user_table import Cells
from gainer_cli.datasets.tables.edges import read_edges
from gainer_cli.errors import InputError
from gainer_cli.models.base import Items
from gainer_cli.progress import warn
from gainer_cli.tasks.tag_new_nodes import extend


def predict_nodes(saved: SavedModel, cells: Cells, spec: InputSpec) -> Prediction:
    """New nodes and edges join the graph for this call only."""
    known = saved.about.ids or []
    row_of = {name: row for row, name in enumerate(known)}
    ids = cells.ids(spec.id or "", unique=False)
    first_place = {name: place for place, name in reversed(list(enumerate(ids)))}
    new = [name for name in dict.fromkeys(ids) if name not in row_of]
    row_of |= {name: len(known) + i for i, name in enumerate(new)}
    items = Items(np.array([row_of[name] for name in ids], dtype=np.int64))
    if not new and not spec.edges:
        return saved.predict(items, saved.model)

    arrivals = cells.take([first_place[name] for name in new])
    needed = [*spec.text, *spec.features]
    missing = [name for name in needed if name not in cells.columns]
    if new and (missing or not (needed or spec.edges)):
        remedy = f"the column '{missing[0]}'" if missing else "its edges, with --edges"
        raise InputError(
            f"{cells.source}, row {arrivals.lines[0]}: node '{new[0]}' is not in the model's "
            f"graph. Correct the id, or give {remedy}."
        )
    if new and not spec.edges:
        warn(f"{len(new):,} new node(s) are predicted without neighbours. Name them with --edges.")
    no_edges = np.empty((0, 2), np.int64)
    with TemporaryDirectory() as folder:
        parts = extend(
            saved.config,
            saved.parts,
            Path(folder),
            len(new),
            arrivals.texts(spec.text) if spec.text and new else None,
            arrivals.numbers(spec.features) if spec.features and new else None,
            read_edges(spec.edges, list(row_of), spec.format) if spec.edges else no_edges,
        )
        return saved.predict(items, saved.model_on(parts))
