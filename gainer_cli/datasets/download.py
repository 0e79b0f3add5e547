"""Finds a data set's files: downloaded and checked, from a mirror, or put there by the user."""

import logging
from functools import partial
from pathlib import Path
from urllib.parse import urlparse

from gainer_cli.artifacts.hashing import hash_path
from gainer_cli.config.schema import SourceFile
from gainer_cli.config.workspace import Workspace
from gainer_cli.errors import InputError, MissingDataError
from gainer_cli.progress import console
from gainer_cli.retrying import retried

GITHUB = "raw.githubusercontent.com"


def fingerprint(file: SourceFile, workspace: Workspace, how_to_get: str = "") -> str | None:
    """Identifies the file's content without downloading it. None for an absent optional file."""
    if file.url:
        return file.sha256 or file.url
    path = locate(file, workspace, how_to_get)
    return hash_path(path) if path else None


def locate(file: SourceFile, workspace: Workspace, how_to_get: str = "") -> Path | None:
    if file.url:
        return _download(file.url, file.sha256, workspace)
    path = workspace.data_dir / (file.path or "")
    if path.exists():
        return path
    if file.optional:
        return None
    raise MissingDataError(
        f"{path} is missing. {how_to_get} Put it at that path, or name another "
        "data folder with --data-dir."
    )


def mirror_path(url: str) -> str:
    """OWNER/REPO/PATH for a pinned GitHub address, HOST/PATH for any other."""
    address = urlparse(url)
    if address.hostname != GITHUB:
        return f"{address.hostname}{address.path}"
    owner, repository, _commit, path = address.path.lstrip("/").split("/", 3)
    return f"{owner}/{repository}/{path}"


def _download(url: str, sha256: str | None, workspace: Workspace) -> Path:
    relative, mirror = mirror_path(url), workspace.mirror
    if mirror and ("://" not in mirror or mirror.startswith("file://")):
        return _from_folder(Path(mirror.removeprefix("file://")) / relative, sha256)
    import pooch
    from requests import RequestException

    pooch.get_logger().setLevel(logging.WARNING)
    url = f"{mirror.rstrip('/')}/{relative}" if mirror else url
    if urlparse(url).scheme not in ("http", "https", "ftp"):
        raise InputError(f"Cannot download {url}. Use an http, https or ftp address, or a folder.")
    target = workspace.data_dir / "downloads" / relative
    if not target.exists():
        console.print(f"Downloading {url}", style="dim")  # not a note, which would be replayed
    try:
        download = partial(pooch.retrieve, url, sha256, fname=target.name, path=target.parent)
        return Path(retried(download, _may_pass))
    except RequestException as error:
        raise MissingDataError(
            f"Could not download {url} ({type(error).__name__}). Check the network and try "
            f"again, save the file as {target}, or set GAINER_MIRROR to a copy of the data."
        ) from None
    except ValueError:
        raise _wrong_checksum(url) from None


def _may_pass(error: Exception) -> bool:
    """A server that says the file is missing or forbidden will say so again."""
    from requests import HTTPError, RequestException

    if isinstance(error, HTTPError) and error.response is not None:
        return bool(error.response.status_code >= 500 or error.response.status_code in (408, 429))
    return isinstance(error, RequestException)


def _from_folder(path: Path, sha256: str | None) -> Path:
    if not path.is_file():
        raise MissingDataError(f"{path} is not in the mirror. Add it, or unset GAINER_MIRROR.")
    if sha256 and hash_path(path) != sha256:
        raise _wrong_checksum(str(path))
    return path


def _wrong_checksum(source: str) -> InputError:
    return InputError(
        f"{source} has the wrong checksum: it is cut short or has changed. "
        "Try again, or point GAINER_MIRROR at an intact copy."
    )
