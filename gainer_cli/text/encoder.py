"""Pretrained text encoders: any sentence-transformers or Hugging Face model, or a folder."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from gainer_cli.config.machine import resolved_precision
from gainer_cli.config.schema import EncoderConfig
from gainer_cli.errors import InputError
from gainer_cli.progress import bar, note, warn
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.text.encoder_source import load, pinned, require_all_weights
from gainer_cli.threads import one_at_a_time

if TYPE_CHECKING:
    from torch import Tensor

__all__ = ["WEIGHTS", "Encoder", "pinned"]

WEIGHTS = "weights"
TOKENS_PER_BATCH = 1024
DEFAULT_MAX_TOKENS = 256
MAX_CHARACTERS_PER_TOKEN = 20


@dataclass
class Encoder:
    """One that is `saved` with a model keeps the length and the number type that it had then."""

    config: EncoderConfig
    device: str = "cpu"
    saved: Bundle | None = None

    @classmethod
    def read(cls, bundle: Bundle, device: str) -> "Encoder":
        """A saved model and a tuned encoder carry the weights; other artifacts only name them."""
        before_prompts: dict[str, Any] = {"prompt": ""}
        config = EncoderConfig(**before_prompts | bundle.get("config"))
        return cls(config, device, bundle.child(WEIGHTS) if bundle.has(WEIGHTS) else None)

    @cached_property
    def network(self) -> Any:
        with one_at_a_time():
            return self._loaded()

    def _loaded(self) -> Any:
        if self.saved:
            with self.saved.on_disk() as folder:
                network = load(str(folder), None, device=self.device)
                for weight in network.parameters():  # mapped, they would change with their file
                    weight.data = weight.data.clone()
        else:
            options = {"device": self.device, "model_kwargs": {"dtype": "float32"}}
            network = load(self.config.name or "", self.config.revision, **options)
            require_all_weights(network, self.config.name or "", self.config.revision)
        if _is_static(network):
            if self.config.pooling != "own":
                raise InputError("A static encoder has no token states. Set encoder.pooling=own.")
            network.tokenizer.enable_truncation(self.config.max_tokens or DEFAULT_MAX_TOKENS)
        else:
            network.max_seq_length = self._length_for(network)
            if network.tokenizer.pad_token is None:
                network.tokenizer.pad_token = network.tokenizer.eos_token
        return (network if self.saved else network.float()).eval()

    @property
    def prompt(self) -> str:
        """What is put before each text."""
        if self.config.prompt is not None:
            return self.config.prompt
        return self.network.prompts.get(self.network.default_prompt_name) or ""

    @property
    def max_tokens(self) -> int:
        """The tokens that are read of the prompt and the text, with the special ones."""
        if _is_static(self.network):
            return self.network.tokenizer.truncation["max_length"]
        return self.network.max_seq_length

    @property
    def max_characters(self) -> int:
        """A text is cut here first, so that a long one is not tokenised in vain."""
        return (self.config.max_tokens or DEFAULT_MAX_TOKENS) * MAX_CHARACTERS_PER_TOKEN

    @property
    def size(self) -> int:
        return self.encode(["size"]).shape[1]

    def embed(self, texts: Sequence[str], inner: Sequence[int] = ()) -> "Tensor":
        """Encode one batch, with gradients. The `inner` layers' means follow each vector."""
        import torch

        if inner:
            self.network.transformers_model.config.output_hidden_states = True
        output = self._run(texts, self._uses_bfloat16)
        means = [_mean(output["all_layer_embeddings"][k].float(), output) for k in inner]
        return torch.hstack([self.pooled(output), *means]) if inner else self.pooled(output)

    def pooled(self, output: Any) -> "Tensor":
        if self.config.pooling == "own":
            return output["sentence_embedding"].float()
        states = output["token_embeddings"].float()
        if self.config.pooling == "first":
            return states[:, 0]
        return _mean(states, output)

    def encode(self, texts: Sequence[str], inner: Sequence[int] = ()) -> np.ndarray:
        """[texts, size]. Each distinct text is encoded once."""
        import torch

        encoded: dict[str, np.ndarray] = {}
        distinct = list(dict.fromkeys(texts)) or [""]
        # torch keeps the weights' bfloat16 copies until the outermost autocast ends.
        cast_once = torch.autocast(self.device[:4], torch.bfloat16, enabled=False)
        with torch.no_grad(), cast_once, bar("Encoding texts", len(distinct)) as advance:
            for batch in self._unpadded_batches(distinct):
                encoded |= zip(batch, self.embed(batch, inner).cpu().numpy(), strict=True)
                advance(len(batch))
        return np.stack([encoded[text] for text in texts or distinct])[: len(texts)]

    def lengths(self, texts: Sequence[str]) -> list[int]:
        """The tokens that the network reads of each text."""
        lengths: list[int] = []
        for start in range(0, len(texts), TOKENS_PER_BATCH):
            inputs = self._preprocess(texts[start : start + TOKENS_PER_BATCH])
            if "offsets" in inputs:
                lengths += np.diff(
                    inputs["offsets"].tolist(), append=len(inputs["input_ids"])
                ).tolist()
            else:
                lengths += inputs["attention_mask"].sum(1).tolist()
        return lengths

    def save(self, folder: Path) -> None:
        self.network.save(str(folder / WEIGHTS), create_model_card=False)

    def _unpadded_batches(self, texts: list[str]) -> Iterator[list[str]]:
        """Padding would cost time, and let a text's rounding depend on the rest of its batch."""
        by_length = defaultdict(list)
        for text, length in zip(texts, self.lengths(texts), strict=True):
            by_length[length].append(text)
        for length, same in by_length.items():
            size = max(TOKENS_PER_BATCH // max(length, 1), 1)
            yield from (same[start : start + size] for start in range(0, len(same), size))

    def _preprocess(self, texts: Sequence[str]) -> Any:
        cut = [text[: self.max_characters] for text in texts]
        inputs = self.network.preprocess(cut, prompt=self.prompt or None)
        if "attention_mask" in inputs and not inputs["attention_mask"].shape[1]:
            # GPT-2 has no special tokens, and no network can run on nothing.
            return self.network.preprocess([" "] * len(texts))
        return inputs

    def _run(self, texts: Sequence[str], bfloat16: bool) -> Any:
        import torch
        from sentence_transformers.util import batch_to_device

        with torch.autocast(self.device[:4], torch.bfloat16, enabled=bfloat16):
            return self.network(batch_to_device(self._preprocess(texts), self.device))

    def _length_for(self, network: Any) -> int:
        asked, own = self.config.max_tokens, network.tokenizer.model_max_length
        positions = _positions(network.transformers_model)
        if asked is None or self.saved:
            return min(asked or DEFAULT_MAX_TOKENS, own, positions or own)
        if positions and asked > positions:
            warn(f"The encoder can read {positions} tokens, not encoder.max_tokens={asked}.")
        return min(asked, positions or asked)

    @cached_property
    def _uses_bfloat16(self) -> bool:
        """Some architectures, such as DeBERTa, fail in it. The trial draws no random numbers."""
        import torch

        if resolved_precision(self.config.precision, self.device) != "bfloat16":
            return False
        try:
            with one_at_a_time(), torch.no_grad(), torch.random.fork_rng(devices=[]):
                self._run(["a", "a longer text"], bfloat16=True)
        except RuntimeError:
            if self.config.precision == "bfloat16":
                note("This encoder cannot run in bfloat16, so it runs in float32.")
            return False
        return True


def _mean(states: "Tensor", output: Any) -> "Tensor":
    mask = output["attention_mask"][:, :, None]
    return (states * mask).sum(1) / mask.sum(1).clamp(min=1)


def _is_static(network: Any) -> bool:
    return network.transformers_model is None


def _positions(transformer: Any) -> int | None:
    """The longest input, if it has one. RoBERTa and its kin count on from the padding index."""
    positions = getattr(transformer.config, "max_position_embeddings", None)
    table = getattr(getattr(transformer, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    if positions is None or positions < 1:
        return None
    return positions if padding is None else positions - padding - 1
