"""Pretrained text encoders: any sentence-transformers or Hugging Face model, or a folder."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from gainer_cli.artifacts.bundle import Bundle
from gainer_cli.artifacts.hashing import hash_path
from gainer_cli.config.machine import resolved_precision
from gainer_cli.config.schema import EncoderConfig
from gainer_cli.errors import MissingDataError
from gainer_cli.progress import bar

if TYPE_CHECKING:
    from torch import Tensor

WEIGHTS = "weights"
TOKENS_PER_BATCH = 1024
MAX_CHARACTERS_PER_TOKEN = 20


def pinned(config: EncoderConfig) -> EncoderConfig:
    """The settings with the revision at hand: a hub commit, or the hash of a folder."""
    if config.name is None:
        raise MissingDataError("This run needs a text encoder. Set one, such as encoder=minilm.")
    if Path(config.name).is_dir():
        return replace(config, revision=hash_path(Path(config.name)))
    import huggingface_hub as hub

    name = config.name if "/" in config.name else f"sentence-transformers/{config.name}"
    try:
        file = hub.try_to_load_from_cache(name, "config.json", revision=config.revision)
        if not isinstance(file, str):
            file = hub.hf_hub_download(name, "config.json", revision=config.revision)
    except Exception as error:  # the hub's client has no common base for its errors
        raise _not_fetched(config.name, error) from None
    return replace(config, name=name, revision=Path(file).parent.name)


def _not_fetched(name: str | None, error: Exception) -> MissingDataError:
    return MissingDataError(
        f"Cannot fetch the encoder '{name}' ({type(error).__name__}). Check its name "
        "(OWNER/MODEL or a folder) and the network, or run without a download: "
        "encoder=none (with vectors=svd for the word-graph models)."
    )


@dataclass
class Encoder:
    config: EncoderConfig
    device: str = "cpu"

    @classmethod
    def read(cls, bundle: Bundle, device: str) -> "Encoder":
        """A saved model carries the weights; an artifact only names them."""
        config = EncoderConfig(**bundle.get("config"))
        if (bundle.path / WEIGHTS).is_dir():
            config = replace(config, name=str(bundle.path / WEIGHTS))
        return cls(config, device)

    @cached_property
    def network(self) -> Any:
        import transformers
        from sentence_transformers import SentenceTransformer

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        name = self.config.name or ""
        revision = None if Path(name).is_dir() else self.config.revision
        try:
            network = SentenceTransformer(name, revision=revision, device=self.device)
        except Exception as error:
            raise _not_fetched(name, error) from None
        network.max_seq_length = min(self.config.max_tokens, network.tokenizer.model_max_length)
        return network.eval()

    @property
    def size(self) -> int:
        return self.encode(["size"]).shape[1]

    def embed(self, texts: Sequence[str]) -> "Tensor":
        """One batch, with gradients."""
        import torch
        from sentence_transformers.util import batch_to_device

        with torch.autocast(self.device[:4], torch.bfloat16, enabled=self._uses_bfloat16):
            output = self.network(batch_to_device(self._preprocess(texts), self.device))
        if self.config.pooling == "own":
            return output["sentence_embedding"].float()
        states = output["token_embeddings"].float()
        if self.config.pooling == "first":
            return states[:, 0]
        mask = output["attention_mask"][:, :, None]
        return (states * mask).sum(1) / mask.sum(1).clamp(min=1)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """[texts, size]. Each distinct text is encoded once."""
        import torch

        encoded: dict[str, np.ndarray] = {}
        distinct = list(dict.fromkeys(texts)) or [""]
        with torch.no_grad(), bar("Encoding texts", len(distinct)) as advance:
            for batch in self._unpadded_batches(distinct):
                encoded |= zip(batch, self.embed(batch).cpu().numpy(), strict=True)
                advance(len(batch))
        return np.stack([encoded[text] for text in texts or distinct])[: len(texts)]

    def _unpadded_batches(self, texts: list[str]) -> Iterator[list[str]]:
        """Padding would cost time, and let a text's rounding depend on the rest of its batch."""
        by_length = defaultdict(list)
        for start in range(0, len(texts), TOKENS_PER_BATCH):
            chunk = texts[start : start + TOKENS_PER_BATCH]
            lengths = self._preprocess(chunk)["attention_mask"].sum(1).tolist()
            for text, length in zip(chunk, lengths, strict=True):
                by_length[length].append(text)
        for length, same in by_length.items():
            size = max(TOKENS_PER_BATCH // max(length, 1), 1)
            yield from (same[start : start + size] for start in range(0, len(same), size))

    def _preprocess(self, texts: Sequence[str]) -> Any:
        longest = self.config.max_tokens * MAX_CHARACTERS_PER_TOKEN
        return self.network.preprocess([text[:longest] for text in texts])

    def save(self, folder: Path) -> None:
        self.network.save(str(folder / WEIGHTS), create_model_card=False)

    @property
    def _uses_bfloat16(self) -> bool:
        return resolved_precision(self.config.precision, self.device) == "bfloat16"
