"""The `gainer` command. Commands import what they need when they run, so `--help` is quick."""

import atexit
import errno
import gc
import io
import os
import signal
import sys
from functools import partial
from typing import Annotated

import typer

from gainer_cli import __version__
from gainer_cli.cli import (
    clean,
    labels,
    listing,
    live,
    own_data,
    reproduce,
    saved_models,
    show_config,
    stages,
    starting,
)
from gainer_cli.cli.command import Command, Group
from gainer_cli.errors import FREE_SPACE, OUT_OF_SPACE, GainerError
from gainer_cli.progress import abridged, console
from gainer_cli.runtime.errors import RequestError

app = typer.Typer(
    cls=Group, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode="rich"
)
command = partial(app.command, cls=Command)

STAGE_HELP = {
    "preprocess": "Read the data, split it, and tokenise or encode it.",
    "build-graph": "Build the graph that the model runs on.",
    "compute-radius": "Give each node its radius, and show how the radii are spread.",
    "train": "Train a model, and score it on the validation rows.",
}
WRONG_PATH = (errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EEXIST, errno.ENAMETOOLONG)
CHECK_PATH = "Check the path and its permissions, or choose another (--outputs, --data-dir, -o)."
# OpenMP's threads spin 300,000 times as they wait. On a busy machine, that takes the core from the
# thread that they wait for, and training takes twice as long. An idle machine gains nothing by it.
SPINS_BEFORE_SLEEP = "10000"

command(rich_help_panel="Your own data")(own_data.fit)
command(rich_help_panel="Your own data")(own_data.predict)
command(rich_help_panel="Your own data")(starting.discover)
command(rich_help_panel="Your own data")(starting.label)
command(rich_help_panel="Your own data")(labels.suggest)
command(rich_help_panel="Your own data")(labels.audit)
for each in (
    saved_models.inspect,
    saved_models.serve,
    live.drift,
    saved_models.export,
    saved_models.upgrade,
):
    command(rich_help_panel="Saved models")(each)
for stage, summary in STAGE_HELP.items():
    command(stage, help=summary, rich_help_panel="Stages")(stages.stage_command(stage))
command("eval", rich_help_panel="Stages")(own_data.evaluate)
command(rich_help_panel="Experiments")(stages.sweep)
command(rich_help_panel="Experiments")(reproduce.reproduce)
command(rich_help_panel="Experiments")(show_config.config)
command("list", rich_help_panel="Experiments")(listing.list_command)
command(rich_help_panel="Experiments")(clean.clean)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"gainer {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Classify short texts and documents with graphs."""


def main() -> None:
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    if "OMP_WAIT_POLICY" not in os.environ:  # the count would override the user's policy
        os.environ.setdefault("GOMP_SPINCOUNT", SPINS_BEFORE_SLEEP)
    atexit.register(gc.freeze)  # searching torch's objects for garbage delays the exit by a second
    # Unwinding removes the temporary folders, which the signal's own handling would leave.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):  # redirected on Windows, it is cp1252
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except GainerError as error:
        _fail(str(error), error.exit_status)
    except RequestError as error:
        _fail(str(error), 2)
    except OSError as error:
        place = f": {error.filename}" if error.filename else ""
        remedy = FREE_SPACE if error.errno in OUT_OF_SPACE else CHECK_PATH
        _fail(f"{error.strerror or error}{place}. {remedy}", 2 if error.errno in WRONG_PATH else 1)
    except MemoryError:
        _fail("Out of memory. Use less data, or set train.batch_size or graph.word_edges.", 1)
    except KeyboardInterrupt:
        sys.exit(130)


def _fail(message: str, status: int) -> None:
    console.print(f"Error: {abridged(message)}", style="red")
    sys.exit(status)
