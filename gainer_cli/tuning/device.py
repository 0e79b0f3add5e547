"""Where an encoder is tuned."""

from gainer_cli.config.schema import RunConfig


def fastest_device(config: RunConfig) -> str:
    """Tuning takes a GPU unasked. The rest of such a run stays on `config.device`."""
    if config.device != "cpu" or not config.tuning.minutes:
        return config.device
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"
