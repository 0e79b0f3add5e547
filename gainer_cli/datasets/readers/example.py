"""The model-written examples inside the package, read as a user's own files would be."""

from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.loading import EXAMPLES
from gainer_cli.datasets.own_files import read_own_files
from gainer_cli.tables.specs import OwnFiles


def read_example(
    file: str, edges: str | None = None, id: str | None = None, group: str | None = None
) -> Dataset:
    edge_file = EXAMPLES / edges if edges else None
    return read_own_files(
        OwnFiles(EXAMPLES / file, "label", ("text",), id=id, edges=edge_file, group=group)
    )
