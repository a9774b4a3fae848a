"""A file that cannot be scored."""


class InputError(ValueError):
    """The user's tools or requests cannot be read. The message names the place and the cause."""
