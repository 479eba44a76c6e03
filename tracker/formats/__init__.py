"""One reader for each outside format."""

from tracker.errors import InputError
from tracker.schema.formats import FORMATS
from tracker.schema.readings import Reading

__all__ = ["FORMATS", "Reading", "read"]


def read(content: bytes, origin: str, format: str | None = None) -> Reading:
    """Read a result file; `origin` names it in messages."""
    raise InputError(f"{origin}: no format has a reader yet")
