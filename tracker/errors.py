"""The error that a user can put right."""


class InputError(Exception):
    """Bad usage or input. The message names the cause; commands print it and exit with status 2."""
