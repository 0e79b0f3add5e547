"""The one error that the runtime raises on purpose."""


class RequestError(ValueError):
    """The model cannot do what was asked. The message gives the cause and the remedy."""
