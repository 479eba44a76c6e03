"""Student's t, without making every command and the server wait for SciPy to load."""

from typing import Any


def quantile(freedom: Any, share: float) -> Any:
    from scipy.special import stdtrit

    return stdtrit(freedom, share)
