"""`export` writes a wheel of one model and the runtime, which needs neither gainer nor torch."""

import base64
import hashlib
import keyword
import re
import sys
import zipfile
from datetime import UTC, datetime
from pathlib import Path

from gainer_cli import __version__, runtime
from gainer_cli.artifacts.hashing import hash_value
from gainer_cli.artifacts.manifest import MANIFEST
from gainer_cli.errors import InputError
from gainer_cli.runtime.bundle import HeldBundle
from gainer_cli.runtime.classifier import (
    ANSWERING,
    SCORER,
    read_scorer,
    without_texts,
    write_scorer,
)
from gainer_cli.saved.folder import Files
from gainer_cli.saved.model import SavedModel
from gainer_cli.tables.destination import destination

# tokenizers 1.0 has no `pre_tokenize_str`, which splits the words of other scripts.
REQUIREMENTS = ("numpy>=2.0", "scipy>=1.15", "tokenizers>=0.21,<1")
FOR_AN_ENCODER = ("onnxruntime>=1.30",)
TAKEN_NAMES = {"gainer", "gainer_cli", "numpy", "scipy", "tokenizers", "onnxruntime", "pip"}
TAG = "py3-none-any"
ENTRY = '''"""A text classifier, exported by gainer {version}."""

from pathlib import Path

from .runtime.classifier import Classifier


def load() -> Classifier:
    return Classifier.load(Path(__file__).parent / "model")
'''


def export_wheel(folder: Path, name: str | None, output: Path) -> dict[str, object]:
    name = _checked(name) if name is not None else _identifier(folder.resolve().name)
    if output.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{output} is inside the model's folder. Choose another with -o.")
    saved = SavedModel.open(folder)
    _require_the_runtime_alone(saved)
    # Written anew, since the files of an older model spell its words.
    bundle = HeldBundle({})
    write_scorer(without_texts(read_scorer(saved.bundle)), bundle)
    saved.answering.write(bundle.child(ANSWERING))
    model = {f"{name}/model/{path}": content for path, content in bundle.files.items()}
    sources = sorted(Path(runtime.__file__).parent.glob("*.py"))
    files = {f"{name}/runtime/{source.name}": source.read_bytes() for source in sources}
    files |= {f"{name}/__init__.py": ENTRY.format(version=__version__).encode()} | model
    version = _version(saved, folder, files)
    needs = [*REQUIREMENTS, *(FOR_AN_ENCODER if saved.about.precision else ())]
    path = output / f"{name.lower()}-{version}-{TAG}.whl"
    _write(path, files | _dist_info(name.lower(), version, needs, files))
    return {"path": str(path), "name": name, "requires": needs, "bytes": path.stat().st_size}


def _version(saved: SavedModel, folder: Path, files: Files) -> str:
    """Return a version that sorts by the time of the fit, then by gainer's own, then by a hash.

    A model before format version 4 did not record its time, so that of its manifest stands in.
    """
    if recorded := saved.manifest["summary"].get("fitted_at"):
        fitted = datetime.fromisoformat(recorded)
    else:
        fitted = datetime.fromtimestamp((folder / MANIFEST).stat().st_mtime, UTC)
    content = hash_value({name: _digest(file) for name, file in files.items()})[:12]
    moment = f"{fitted:%Y%m%d}.{int(f'{fitted:%H%M%S}')}.{fitted.microsecond // 1000}"
    return f"{moment}.{__version__}+m{content}"


def _require_the_runtime_alone(saved: SavedModel) -> None:
    saved.require_texts_or_nodes()
    if not saved.needs_torch:
        return
    if not saved.bundle.has(SCORER):
        raise InputError(
            f"Only gainer-plus and gainer-fast on texts run without torch, and {saved.name} is "
            f"{saved.about.model} on task={saved.about.task}. Fit the default model or "
            "preset=fast, or install gainer where this one is used."
        )
    if saved.manifest["format_version"] == 1:
        raise InputError(f"{saved.name} has format version 1. Convert it with `gainer upgrade`.")
    raise InputError(
        f"The encoder of {saved.name} could not be exported to ONNX, so it needs torch. Fit with "
        "another encoder, or install gainer where the model is used."
    )


def _identifier(folder_name: str) -> str:
    name = re.sub(r"[^A-Za-z0-9]+", "_", folder_name).strip("_") or "model"
    return name if _is_usable(name) else f"model_{name}"


def _checked(name: str) -> str:
    if not _is_usable(name):
        raise InputError(
            f"'{name}' cannot name a package. Give --name letters, digits and single underscores, "
            "starting with a letter, and no name that Python or the model's libraries use."
        )
    return name


def _is_usable(name: str) -> bool:
    taken = keyword.iskeyword(name) or name.lower() in sys.stdlib_module_names | TAKEN_NAMES
    return not taken and bool(re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9])*", name))


def _dist_info(name: str, version: str, needs: list[str], files: Files) -> Files:
    folder = f"{name}-{version}.dist-info"
    metadata = [
        *("Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"),
        *("Summary: A text classifier exported by gainer", "Requires-Python: >=3.11"),
        *(f"Requires-Dist: {need}" for need in needs),
    ]
    wheel = ["Wheel-Version: 1.0", "Generator: gainer", "Root-Is-Purelib: true", f"Tag: {TAG}"]
    info = {f"{folder}/METADATA": _lines(metadata), f"{folder}/WHEEL": _lines(wheel)}
    record = [f"{n},sha256={_digest(file)},{len(file)}" for n, file in (files | info).items()]
    return info | {f"{folder}/RECORD": _lines([*record, f"{folder}/RECORD,,"])}


def _lines(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()


def _write(path: Path, files: Files) -> None:
    with destination(path) as stream, zipfile.ZipFile(stream, "w") as wheel:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=1)
