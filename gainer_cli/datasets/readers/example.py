"""The model-written examples inside the package, read as a user's own files would be."""

from gainer_cli.config.user_data import UserData
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.loading import EXAMPLES
from gainer_cli.datasets.readers.user_table import read_user_data


def read_example(
    file: str, edges: str | None = None, id: str | None = None, group: str | None = None
) -> Dataset:
    edge_file = EXAMPLES / edges if edges else None
    return read_user_data(
        UserData(EXAMPLES / file, "label", ("text",), id=id, edges=edge_file, group=group)
    )
