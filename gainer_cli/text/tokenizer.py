"""Re-exports `gainer_cli.runtime.tokenizer`."""

from gainer_cli.runtime.tokenizer import Tokenizer

__all__ = ["Tokenizer"]
