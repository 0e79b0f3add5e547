"""The errors that reach a user as one message, without a traceback."""

import errno
from collections.abc import Iterable
from difflib import get_close_matches

OUT_OF_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
FREE_SPACE = "Free some space (see `gainer clean`), or write elsewhere."


class GainerError(Exception):
    """A failure whose message gives the cause and the remedy. Exit status 1."""

    exit_status = 1


class InputError(GainerError, ValueError):
    """A mistake in the user's input or options. Exit status 2."""

    exit_status = 2


class MissingDataError(InputError):
    """A file or pretrained model that a run needs is not at hand."""


class MissingCodeError(InputError):
    """A package that a config or a saved model names is not installed, or not registered."""


def unknown(kind: str, name: str, valid: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the nearest ones that do."""
    options = sorted(valid)
    nearest = get_close_matches(name.lower(), options, n=3, cutoff=0.5)
    if nearest:
        return InputError(f"Unknown {kind} '{name}'. Nearest: {', '.join(nearest)}.")
    return InputError(f"Unknown {kind} '{name}'. Choose from: {', '.join(options)}.")
