"""A record is a table's row or a JSON object. These functions take its fields, or say what is wrong."""

import json
import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from tracker.formats.notation import PLAIN, Notation
from tracker.schema.basics import Value
from tracker.schema.results import typed

Fields = dict[str, Any]


class Unreadable(Exception):
    """One row is malformed. It is left out and reported, and the others are read."""


@dataclass(slots=True)
class Record:
    """A table's fields are text, under names in lower case."""

    line: int
    fields: Fields
    notation: Notation = PLAIN
    # The text between a Markdown table and the tables before and after it.
    above: str = ""
    below: str = ""
    # Of a JSON object that breaks off. Its lists then hold their whole members only.
    cut: bool = False

    def number(self, value: Any) -> float:
        if type(value) is float:
            return value
        try:
            if isinstance(value, str):
                return self.notation.number(value.strip())
            if not isinstance(value, bool):
                return float(value)
        except (ValueError, TypeError, OverflowError):
            pass
        raise Unreadable(f"{shown(value)} is not a number")

    def setting(self, value: Any) -> Value:
        """A param's value, the same from a JSON file as from a table."""
        if isinstance(value, str):
            if value.isascii() and value.isdigit():
                return typed(value)
            if value.lower() in ("true", "false"):
                return value.lower() == "true"
            plain = self.notation.plain(value)
            if not re.fullmatch(r"-?\d+(\.\d+)?([eE][-+]\d+)?", plain):
                return value
            value = float(plain)
        if isinstance(value, float):
            return int(value) if value.is_integer() else value if math.isfinite(value) else str(value)
        return value if isinstance(value, int) else json.dumps(value, sort_keys=True)


def shown(value: Any) -> str:
    """A short form of a value that is safe to print in a terminal."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    written = f"{value:g}" if isinstance(value, float) else json.dumps(value)
    return written if len(written) <= 40 else written[:37] + "..."


def mapping(value: Any) -> Fields:
    """An object, where null stands for an empty one."""
    if value is None or isinstance(value, dict):
        return value or {}
    raise Unreadable(f"expected an object, not {shown(value)}")


def listed(value: Any) -> list[Any]:
    if value is None or isinstance(value, list):
        return value or []
    raise Unreadable(f"expected a list, not {shown(value)}")


def text(value: Any) -> str:
    if isinstance(value, list | dict):
        raise Unreadable(f"expected text, not {shown(value)}")
    return "" if value is None else str(value).strip()


def moment(value: Any) -> datetime | None:
    """An ISO 8601 date, in UTC unless it says otherwise."""
    if not (written := text(value)):
        return None
    try:
        found = datetime.fromisoformat(written)
    except ValueError:
        raise Unreadable(f"write the date {shown(value)} like 2025-01-31 or 2025-01-31T14:00:00Z") from None
    if not 1 < found.year < 9999:
        raise Unreadable(f"the year of {shown(value)} is out of range")
    return found if found.tzinfo else found.replace(tzinfo=UTC)
