"""Exports an encoder for the runtime, and checks the result against torch."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any

import numpy as np

from gainer_cli.progress import note
from gainer_cli.runtime.encoder import OnnxEncoder
from gainer_cli.runtime.products import unit_rows
from gainer_cli.text.encoder import Encoder
from gainer_cli.threads import one_at_a_time

OPSET = 17
LEAST_COSINE = {"int8": 0.97, "float32": 0.9999}
SAMPLES = [
    "ok",
    "Where is my PARCEL?",
    "I was charged twice, and nobody answers the phone.",
    "  Größe 42, s'il vous plaît \n 包裹在哪里 😀 ",
    "The committee met on Tuesday to discuss next year's budget. " * 40,
]


@dataclass(frozen=True)
class Exported:
    encoder: OnnxEncoder
    precision: str


def export(encoder: Encoder, in_8_bits: bool) -> Exported | None:
    """The first form that agrees with torch, or None with a note. Give it an encoder of its own."""
    encoder = replace(encoder, config=replace(encoder.config, precision="float32"), device="cpu")
    expected = unit_rows(encoder.encode(SAMPLES))
    cause = "its vectors differ from torch's"
    try:
        for form in _forms(encoder, in_8_bits):
            cosines = (unit_rows(form.encoder.encode(SAMPLES)) * expected).sum(axis=1)
            if cosines.min() >= LEAST_COSINE[form.precision]:
                return form
    except Exception as error:  # tracing a stranger's network can fail in any way
        cause = type(error).__name__
    note(f"The encoder cannot be exported to ONNX ({cause}), so predicting with it needs torch.")
    return None


def _forms(encoder: Encoder, in_8_bits: bool) -> Iterator[Exported]:
    from gainer_cli.text.quantising import quantised

    tokenizer = encoder.network.tokenizer.backend_tokenizer.to_str().encode()
    plain = OnnxEncoder(_traced(encoder), tokenizer, encoder.prompt, encoder.max_tokens)
    if in_8_bits:
        yield Exported(replace(plain, graph=quantised(plain.graph)), "int8")
    yield Exported(plain, "float32")


def _traced(encoder: Encoder) -> bytes:
    import torch

    class FromIds(torch.nn.Module):
        """The runtime never pads, so every token counts."""

        def __init__(self) -> None:
            super().__init__()
            self.transformer, *pooling = encoder.network
            # The order of a sum varies with the batch's shape, and in float64 that does not show.
            self.pooling = torch.nn.Sequential(*pooling).double()

        def forward(self, ids: torch.Tensor) -> Any:
            states = self.transformer({"input_ids": ids, "attention_mask": torch.ones_like(ids)})
            states["token_embeddings"] = states["token_embeddings"].double()
            return encoder.pooled(self.pooling(states))

    encoder.network.transformers_model.set_attn_implementation("eager")
    example = torch.from_numpy(np.full((2, 4), 5))
    with one_at_a_time(), warnings.catch_warnings(action="ignore"):
        # The newer exporter takes many times as long, and needs two more packages.
        torch.onnx.export(
            FromIds().eval(),
            (example,),
            file := BytesIO(),  # type: ignore[arg-type]
            dynamo=False,
            opset_version=OPSET,
            input_names=["ids"],
            output_names=["vectors"],
            dynamic_axes={"ids": {0: "texts", 1: "tokens"}, "vectors": {0: "texts"}},
        )
    return file.getvalue()
