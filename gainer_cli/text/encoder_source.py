"""Finds an encoder in a folder, in the local Hugging Face cache or on the hub, in that order."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from gainer_cli.artifacts.hashing import hash_path
from gainer_cli.config.schema import EncoderConfig
from gainer_cli.errors import MissingDataError

# A static-embedding model has the second only.
MARKERS = ("config.json", "modules.json")
# The E5 models were trained with this prefix, and say so only in their model cards.
E5, E5_PROMPT = re.compile(r"(multilingual-)?e5-(small|base|large)(?!.*instruct)"), "query: "


def pinned(config: EncoderConfig) -> EncoderConfig:
    """The settings with the revision at hand: a hub commit, or the hash of a folder."""
    if config.name is None:
        raise MissingDataError("This run needs a text encoder. Set one, such as encoder=minilm.")
    name, folder = config.name, Path(config.name).expanduser()
    if config.prompt is None and E5.match(folder.name.lower()):
        config = replace(config, prompt=E5_PROMPT)
    if folder.is_dir():
        return replace(config, name=str(folder), revision=hash_path(folder))
    try:
        name, file = _marker(name, config.revision)
    except Exception as error:  # the hub's client has no common base for its errors
        raise _not_fetched(name, error) from None
    return replace(config, name=name, revision=Path(file).parent.name)


def _marker(name: str, revision: str | None) -> tuple[str, str]:
    """The model's full name and one of its files. Early models have no owner in their name."""
    import huggingface_hub as hub

    names = [name] if "/" in name else [f"sentence-transformers/{name}", name]
    for each in names:
        if file := _cached_marker(each, revision):
            return each, file
    for each, marker in product(names, MARKERS):
        if _on_hub(each, marker, revision):
            return each, hub.hf_hub_download(each, marker, revision=revision)
    raise LookupError(name)


def _cached_marker(name: str, revision: str | None) -> str | None:
    import huggingface_hub as hub

    files = (hub.try_to_load_from_cache(name, marker, revision=revision) for marker in MARKERS)
    return next((file for file in files if isinstance(file, str)), None)


def _on_hub(name: str, file: str, revision: str | None) -> bool:
    """One request. With no network it fails at once, where a download would retry for minutes."""
    import huggingface_hub as hub

    try:
        url = hub.hf_hub_url(name, file, revision=revision)
        hub.get_hf_file_metadata(url, timeout=hub.constants.HF_HUB_ETAG_TIMEOUT)
    except hub.errors.HfHubHTTPError as error:
        if error.response.status_code not in (401, 403, 404):
            raise
        return False
    return True


def load(name: str, revision: str | None, **options: Any) -> Any:
    """The SentenceTransformer. One that is all in the local cache needs no request."""
    network = _load(name, revision, **options)
    if not _has_vocabulary(network.tokenizer):
        raise MissingDataError(
            f"The encoder {name} has no tokenizer files. Save its tokenizer beside its weights."
        )
    return network


def _load(name: str, revision: str | None, **options: Any) -> Any:
    import transformers
    from sentence_transformers import SentenceTransformer

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if Path(name).is_dir():
        try:
            return SentenceTransformer(name, local_files_only=True, **options)
        except Exception as error:
            cause = str(error).partition("\n")[0]
            raise MissingDataError(
                f"Cannot load an encoder from {name} ({cause}). Name a folder that "
                "transformers or sentence-transformers saved."
            ) from None
    if (cached := _cached_marker(name, revision)) and _pooling_is_known(name, revision):
        # By its folder, because some releases of transformers ask the hub whatever they are told.
        with suppress(Exception):  # some file is yet to be fetched
            network = SentenceTransformer(str(Path(cached).parent), **options)
            if _has_vocabulary(network.tokenizer):
                return network
    try:
        _on_hub(name, MARKERS[0], revision)
        return SentenceTransformer(name, revision=revision, **options)
    except Exception as error:
        raise _not_fetched(name, error) from None


def _pooling_is_known(name: str, revision: str | None) -> bool:
    """A model that transformers alone has cached lacks the file that names its pooling."""
    import huggingface_hub as hub

    if hub.try_to_load_from_cache(name, "modules.json", revision=revision) is not None:
        return True
    with suppress(Exception):
        return not _on_hub(name, "modules.json", revision)
    return True


def _has_vocabulary(tokenizer: Any) -> bool:
    """Where its files are missing, transformers makes a tokenizer of no words."""
    special = getattr(tokenizer, "all_special_tokens", ())
    return len(tokenizer.get_vocab()) > 2 * len(special)


def _not_fetched(name: str, error: Exception) -> MissingDataError:
    return MissingDataError(
        f"Cannot fetch the encoder '{name}' ({type(error).__name__}). Check its name "
        "(OWNER/MODEL or a folder) and the network, or run without a download: "
        "encoder=none (with vectors=svd for the word-graph models)."
    )
