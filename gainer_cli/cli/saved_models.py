"""inspect, upgrade, export and serve."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from rich.filesize import decimal
from typer import Argument, Option

from gainer_cli.cli import printing
from gainer_cli.cli.options import Json
from gainer_cli.errors import InputError

ModelDir = Annotated[Path, Argument(help="A folder that `gainer fit` wrote.")]


def inspect(model_dir: ModelDir, as_json: Json = False) -> None:
    """Say what a saved model is: its classes, columns, encoder, scores, size and versions."""
    from gainer_cli.saved.inspecting import describe
    from gainer_cli.saved.model import SavedModel

    printing.emit(describe(SavedModel.open(model_dir)), as_json, _show_model)


def upgrade(
    model_dir: ModelDir,
    output: Annotated[Path, Option("-o", "--output", help="The folder to write the model to.")],
    as_json: Json = False,
) -> None:
    """Convert a model of an earlier release to today's format, which opens faster."""
    from gainer_cli.saved import upgrading

    printing.emit(upgrading.upgrade(model_dir, output), as_json, _show_upgrade)


def export(
    model_dir: ModelDir,
    output: Annotated[Path, Option("-o", "--output", help="The folder to put the wheel in.")],
    name: Annotated[
        str | None, Option(help="The package's name. The default is the model folder's.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Package a saved model as a wheel that needs neither gainer nor torch."""
    from gainer_cli.saved.wheel import export_wheel

    printing.emit(export_wheel(model_dir, name, output), as_json, _show_wheel)


def serve(
    model_dir: ModelDir,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="The port. 0 takes a free one.")] = 8000,
    log: Annotated[
        Path | None, Option(help="Append each text and its answer to this JSON Lines file.")
    ] = None,
) -> None:
    """Answer over HTTP: POST /predict, and GET /health, /model and /metrics."""
    if not all(map(find_spec, ("fastapi", "uvicorn", "prometheus_client"))):
        raise InputError(
            "serve needs three more packages. Run `pip install fastapi uvicorn prometheus-client`."
        )
    from gainer_cli.predicting.serving import app

    app.serve(model_dir, host, port, log)


def _show_model(result: printing.Result) -> None:
    classes = sorted(result["classes"], key=lambda each: -each["share"])
    shown = classes[: printing.CLASSES_SHOWN]
    counts = ["" if each["n"] is None else f"{each['n']:,}" for each in shown]
    rows = [
        (c["label"], n, printing.percent(c, "share")) for c, n in zip(shown, counts, strict=True)
    ]
    printing.table(["class", "labelled rows", "share %"], rows)
    if len(shown) < len(classes):
        printing.line(f"These are the {len(shown)} largest of {len(classes)}; --json lists all.")
    printing.line()
    printing.show_readings([each.values() for each in result["readings"]])
    for name, fact in _facts(result).items():
        printing.line(f"{name:<10}{fact}")


def _facts(result: printing.Result) -> dict[str, str]:
    scores, encoder, versions = result["validation"], result["encoder"], result["packages"]
    named = {role: value for role, value in result["columns"].items() if role != "header" and value}
    columns = (f"{role}: {v if isinstance(v, str) else ', '.join(v)}" for role, v in named.items())
    sizes = (f"{part} {decimal(size)}" for part, size in list(result["sizes"].items())[:3])
    form = encoder and (f"ONNX, {encoder['onnx']}" if encoder["onnx"] else "torch")
    form = f"tuned; {form}" if encoder and "tuned" in encoder else form
    agreed = result["agreement"]
    read = printing.layers_read((each["name"], each["layers"]) for each in result["encoders"])
    assessed = scores and (
        f"accuracy {printing.percent(scores, 'accuracy')}%, macro F1 "
        f"{printing.percent(scores, 'macro_f1')}% on {scores['n']:,} rows ({scores['method']})"
    )
    return {
        "Model": f"{result['model']}, task={result['task']}{', with tags' * result['tags']}",
        "Id": result["id"],
        "Settings": " ".join(result["overrides"]) or "the defaults",
        "Columns": "; ".join(columns),
        "Encoder": f"{read or encoder['name']} ({form})" if encoder else "none",
        **({"Cascade": printing.early_exit(early)} if (early := result["early_share"]) else {}),
        "Scores": assessed or (printing.agreement_in_words(agreed) if agreed else "not assessed"),
        "Policy": printing.policy_in_words(result["policy"], result["other"]),
        "Texts": "holds its training texts" if result["holds_texts"] else "holds no training text",
        "Words": "readable" if result["holds_words"] or result["holds_texts"] else "none readable",
        "Runs on": "torch" if result["needs_torch"] else "the runtime alone, without torch",
        "Size": f"{decimal(result['bytes'])} ({', '.join(sizes)})",
        "Versions": f"format {result['format_version']}, gainer {versions['gainer']}, "
        f"Python {versions['python']}",
    }


def _show_upgrade(result: printing.Result) -> None:
    runs = "It still runs on torch." if result["needs_torch"] else "It predicts without torch."
    printing.line(f"Wrote {result['path']} in format version {result['format_version']}. {runs}")


def _show_wheel(result: printing.Result) -> None:
    printing.line(f"Wrote {result['path']} ({decimal(result['bytes'])}). Once it is installed:")
    printing.line(f'    import {result["name"]}; {result["name"]}.load().predict(["a text"])')
