"""NLTK's English stop words, which the papers remove."""

import zipfile

from gainer_cli.config.schema import SourceFile
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.download import locate


def read_stop_words(file: SourceFile, workspace: Workspace) -> list[str]:
    archive = str(locate(file, workspace))
    return zipfile.Path(archive, "stopwords/english").read_text(encoding="utf-8").split()
