"""How a comparison reports what it is doing."""

from collections.abc import Callable

# Takes a sentence, and the share of the work that is done if that is known. It may raise to stop the work.
Progress = Callable[[str, float | None], None]


def silent(message: str, share: float | None) -> None:
    pass
