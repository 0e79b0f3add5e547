"""`upgrade`: writes a saved model of any format version in today's."""

from dataclasses import replace
from pathlib import Path

from gainer_cli.artifacts.manifest import MANIFEST, MODEL_FORMAT
from gainer_cli.runtime.bundle import HeldBundle
from gainer_cli.runtime.classifier import SCORER, read_scorer, write_scorer
from gainer_cli.saved.folder import check_destination, sealed, write_files
from gainer_cli.saved.model import SavedModel


def upgrade(source: Path, destination: Path) -> dict[str, object]:
    check_destination(destination)
    saved = SavedModel.open(source)
    new = HeldBundle({n: file for n, file in saved.bundle.contents().items() if n != MANIFEST})
    if new.has(SCORER) and new.has("parts/encoder"):
        new = _with_exported_encoder(new, saved)
    if new.has(SCORER):  # read and written again, it holds hashes in place of its words
        scorer = read_scorer(new)
        new = HeldBundle({n: file for n, file in new.files.items() if not n.startswith(SCORER)})
        write_scorer(scorer, new)
    write_files(sealed(new.files, saved.manifest["summary"]), destination)
    return {
        "path": str(destination),
        "from_format_version": saved.manifest["format_version"],
        "format_version": MODEL_FORMAT,
        "needs_torch": new.has("model") or new.has("parts"),
    }


def _with_exported_encoder(old: HeldBundle, saved: SavedModel) -> HeldBundle:
    """Export the encoder in float32, since the model did not learn from rounded vectors."""
    from gainer_cli.text.encoder import Encoder
    from gainer_cli.text.encoder_export import export

    exported = export(Encoder.read(old.child("parts/encoder"), "cpu"), in_8_bits=False)
    if exported is None:
        return old
    new = HeldBundle({n: file for n, file in old.files.items() if not n.startswith("parts/")})
    exported.encoder.write(new.child(f"{SCORER}/encoder"))
    replace(saved.about, parts=[], precision=exported.precision).write(new)
    return new
