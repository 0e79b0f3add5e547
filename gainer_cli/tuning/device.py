"""Where an encoder is tuned."""

from gainer_cli.config.schema import RunConfig


def fastest_device(config: RunConfig) -> str:
    """Tuning takes a GPU unless a device was named. The rest of the run stays on its `device`."""
    if not config.tuning.minutes:
        return config.device
    if config.tuning.device != "auto":
        return config.tuning.device
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"
