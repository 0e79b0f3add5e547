"""Exports an encoder for the runtime, and checks the result against torch."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any

import numpy as np

from gainer_cli.progress import note
from gainer_cli.runtime.encoder import OWN_OUTPUT, OnnxEncoder
from gainer_cli.runtime.products import unit_rows
from gainer_cli.text.encoder import Encoder
from gainer_cli.threads import one_at_a_time

OPSET = 17
# Inner layers keep what the last has dropped, such as the kind of a question. They cost nothing.
INNER_DEPTHS = (3 / 4, 1 / 2)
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
    """`layers` numbers the encoder's outputs, from the last layer down."""

    encoder: OnnxEncoder
    precision: str
    layers: list[int]

    @property
    def size(self) -> int:
        return self.encoder.encode(["size"]).shape[1] // len(self.layers)


def export(encoder: Encoder, in_8_bits: bool, inner: bool = False) -> Exported | None:
    """The first form that agrees with torch, or None with a note. Give it an encoder of its own."""
    encoder = replace(encoder, config=replace(encoder.config, precision="float32"), device="cpu")
    layers = _layers(encoder)[: None if inner else 1]
    cause = "its vectors differ from torch's"
    try:
        expected = _each_vector(encoder.encode(SAMPLES, layers[1:]), layers)
        for form in _forms(encoder, in_8_bits, layers):
            cosines = (_each_vector(form.encoder.encode(SAMPLES), layers) * expected).sum(axis=1)
            if cosines.min() >= LEAST_COSINE[form.precision]:
                return form
    except Exception as error:  # tracing a stranger's network can fail in any way
        cause = type(error).__name__
    note(f"The encoder cannot be exported to ONNX ({cause}), so predicting with it needs torch.")
    return None


def cut_to(encoder: OnnxEncoder, outputs: Sequence[str]) -> OnnxEncoder:
    """Return the encoder with only these outputs, and without the layers above them."""
    import onnx

    model = onnx.load_from_string(encoder.graph)
    needed, nodes = set(outputs), []
    for node in reversed(model.graph.node):
        if needed.intersection(node.output):
            needed.update(node.input)
            nodes.append(node)
    graph = onnx.helper.make_graph(
        nodes[::-1],
        model.graph.name,
        model.graph.input,
        [each for each in model.graph.output if each.name in outputs],
        [each for each in model.graph.initializer if each.name in needed],
    )
    model.graph.CopyFrom(graph)
    return replace(encoder, graph=model.SerializeToString(), outputs=list(outputs))


def _layers(encoder: Encoder) -> list[int]:
    """Return the last layer and some inner ones, unless a projection gives it another size."""
    config = getattr(encoder.network.transformers_model, "config", None)
    depth = getattr(config, "num_hidden_layers", 1)
    if getattr(config, "hidden_size", None) != encoder.size:
        return [depth]
    return sorted({depth, *(int(share * depth) or depth for share in INNER_DEPTHS)}, reverse=True)


def _each_vector(vectors: np.ndarray, layers: list[int]) -> np.ndarray:
    return unit_rows(vectors.reshape(len(vectors) * len(layers), -1))


def _forms(encoder: Encoder, in_8_bits: bool, layers: list[int]) -> Iterator[Exported]:
    from gainer_cli.text.quantising import quantised

    tokenizer = encoder.network.tokenizer.backend_tokenizer.to_str().encode()
    outputs = [OWN_OUTPUT, *(f"layer_{number}" for number in layers[1:])]
    graph = _traced(encoder, layers[1:], outputs)
    plain = OnnxEncoder(graph, tokenizer, encoder.prompt, encoder.max_tokens, outputs=outputs)
    if in_8_bits:
        yield Exported(replace(plain, graph=quantised(plain.graph)), "int8", layers)
    yield Exported(plain, "float32", layers)


def _traced(encoder: Encoder, inner: list[int], outputs: list[str]) -> bytes:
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
            means = [states["all_layer_embeddings"][k].double().mean(1).float() for k in inner]
            states["token_embeddings"] = states["token_embeddings"].double()
            return encoder.pooled(self.pooling(states)), *means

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
            output_names=outputs,
            dynamic_axes={"ids": {0: "texts", 1: "tokens"}, **{n: {0: "texts"} for n in outputs}},
        )
    return file.getvalue()
