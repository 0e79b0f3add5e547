"""Re-exports `gainer_cli.runtime.tfidf`."""

from gainer_cli.runtime.tfidf import divide_rows, document_frequency, plain_idf, smooth_idf, weigh

__all__ = ["divide_rows", "document_frequency", "plain_idf", "smooth_idf", "weigh"]
