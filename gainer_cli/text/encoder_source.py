"""Finds an encoder in a folder, in the local Hugging Face cache or on the hub, in that order."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from gainer_cli.artifacts.hashing import hash_path
from gainer_cli.config.schema import EncoderConfig
from gainer_cli.errors import MissingDataError
from gainer_cli.retrying import retried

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
        raise _not_fetched(name, config.revision, error) from None
    return replace(config, name=name, revision=Path(file).parent.name)


def _marker(name: str, revision: str | None) -> tuple[str, str]:
    """The model's full name and one of its files. Early models have no owner in their name."""
    import huggingface_hub as hub

    names = [name] if "/" in name else [f"sentence-transformers/{name}", name]
    for each in names:
        if file := _cached_marker(each, revision):
            return each, file
    for each, marker in product(names, MARKERS):
        if (refusal := retried(partial(_refusal, each, marker, revision), _may_pass)) is None:
            return each, hub.hf_hub_download(each, marker, revision=revision)
    raise refusal or LookupError(name)


def _cached_marker(name: str, revision: str | None) -> str | None:
    import huggingface_hub as hub

    files = (hub.try_to_load_from_cache(name, marker, revision=revision) for marker in MARKERS)
    return next((file for file in files if isinstance(file, str)), None)


def _refusal(name: str, file: str, revision: str | None) -> Exception | None:
    """Ask the hub for a file, and return its error if it lacks the file or will not give it.

    This is one request, which fails at once with no network. A download would wait for minutes.
    """
    import huggingface_hub as hub

    try:
        url = hub.hf_hub_url(name, file, revision=revision)
        hub.get_hf_file_metadata(url, timeout=hub.constants.HF_HUB_ETAG_TIMEOUT)
    except hub.errors.HfHubHTTPError as error:
        if _status(error) not in (401, 403, 404):
            raise
        return error
    return None


def _status(error: Exception) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _may_pass(error: Exception) -> bool:
    import huggingface_hub as hub

    return not isinstance(error, hub.errors.HFValidationError | hub.errors.OfflineModeIsEnabled)


def load(name: str, revision: str | None, **options: Any) -> Any:
    """The SentenceTransformer. One that is all in the local cache needs no request."""
    # On a GPU, transformers would otherwise download compiled kernels and run them.
    options["model_kwargs"] = options.get("model_kwargs", {}) | {"use_kernels": False}
    network = _load(name, revision, **options)
    if not _has_vocabulary(network.tokenizer):
        raise MissingDataError(
            f"The encoder {name} has no tokenizer files. Save its tokenizer beside its weights."
        )
    return network


def require_all_weights(network: Any, name: str, revision: str | None) -> None:
    """Refuse a checkpoint that lacks weights, which transformers fills with random numbers.

    BERT's pooler may be missing, as it is in RoBERTa's checkpoint, since no vector comes from it.
    """
    import torch

    if (model := network.transformers_model) is None:
        return
    # sentence-transformers does not pass on this report, so the checkpoint is opened again.
    with torch.random.fork_rng(devices=[]):
        _, report = type(model).from_pretrained(
            model.name_or_path,
            config=model.config,
            revision=revision,
            local_files_only=True,
            use_kernels=False,
            output_loading_info=True,
        )
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise MissingDataError(
            f"The checkpoint of the encoder {name} lacks {len(missing):,} weight(s), such as "
            f"{missing[0]}, which would be random. Save or download the whole model again."
        )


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
        retried(partial(_refusal, name, MARKERS[0], revision), _may_pass)
        return SentenceTransformer(name, revision=revision, **options)
    except Exception as error:
        raise _not_fetched(name, revision, error) from None


def _pooling_is_known(name: str, revision: str | None) -> bool:
    """A model that transformers alone has cached lacks the file that names its pooling."""
    import huggingface_hub as hub

    if hub.try_to_load_from_cache(name, "modules.json", revision=revision) is not None:
        return True
    with suppress(Exception):
        return _refusal(name, "modules.json", revision) is not None
    return True


def _has_vocabulary(tokenizer: Any) -> bool:
    """Where its files are missing, transformers makes a tokenizer of no words."""
    special = getattr(tokenizer, "all_special_tokens", ())
    return len(tokenizer.get_vocab()) > 2 * len(special)


def _not_fetched(name: str, revision: str | None, error: Exception) -> MissingDataError:
    import huggingface_hub as hub

    status, kind = _status(error), type(error).__name__
    if isinstance(error, hub.errors.RevisionNotFoundError):
        cause = f"the hub has no revision {revision} of it. Set another with encoder.revision"
    elif isinstance(error, hub.errors.GatedRepoError) or status == 403:
        cause = "the hub, or a proxy before it, refuses access. Log in with `hf auth login`"
    elif status in (401, 404) or isinstance(error, hub.errors.HFValidationError):
        cause = "there is no such folder or public model. Check its name (OWNER/MODEL)"
    elif isinstance(error, hub.errors.OfflineModeIsEnabled):
        cause = "it is not in the local cache, and HF_HUB_OFFLINE is set. Unset that"
    else:
        cause = f"the hub cannot be reached ({status or kind}). Check the network and try again"
    return MissingDataError(
        f"Cannot fetch the encoder '{name}': {cause}, or run without a download: "
        "encoder=none (with vectors=svd for the word-graph models)."
    )
