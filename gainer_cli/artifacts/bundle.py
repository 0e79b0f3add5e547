"""Re-exports `gainer_cli.runtime.bundle`."""

from gainer_cli.runtime.bundle import Bundle

__all__ = ["Bundle"]
