"""Re-exports `gainer_cli.runtime.tokens`."""

from gainer_cli.runtime.tokens import Tokens, Vocabulary, spans

__all__ = ["Tokens", "Vocabulary", "spans"]
