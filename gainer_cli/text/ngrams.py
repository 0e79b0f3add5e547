"""Re-exports `gainer_cli.runtime.ngrams`."""

from gainer_cli.runtime.ngrams import Ngrams

__all__ = ["Ngrams"]
