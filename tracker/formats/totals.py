"""Knows the row that a spreadsheet adds below a table from a benchmark that happens to be called `total`."""

import contextlib
import functools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable

from tracker.formats.notation import Ambiguous, Notation

_WORDS = ("total", "totals", "grand total", "sum", "average", "avg", "mean", "summe", "gesamt", "ergebnis")
LABELS = {
    form(word) + colon
    for word in _WORDS
    for form in (str, str.capitalize, str.title, str.upper)
    for colon in ("", ":")
}
# A spreadsheet saves numbers as it shows them.
_ROUNDING = 0.005


class Totals:
    def __init__(self, rows: Callable[[], Iterable[list[str]]], notation: Notation) -> None:
        self._rows, self._notation = rows, notation

    def include(self, cells: list[str]) -> bool:
        """After its label such a row has only numbers, and most are their column's sum or mean."""
        numbers = self._numbers(cells)
        if len(numbers) != sum(map(bool, cells[1:])):
            return False
        fitting = sum(
            any(math.isclose(number, total, rel_tol=_ROUNDING) for total in self._totals.get(column, ()))
            for column, number in numbers.items()
        )
        return fitting > len(numbers) / 2

    def _numbers(self, cells: list[str]) -> dict[int, float]:
        found = {}
        for column, cell in enumerate(cells[1:]):
            if (cell := cell.strip())[-1:].isdigit():
                with contextlib.suppress(ValueError, Ambiguous):
                    found[column] = self._notation.number(cell)
        return found

    @functools.cached_property
    def _totals(self) -> dict[int, tuple[float, float]]:
        columns = defaultdict(list)
        for cells in self._rows():
            if cells and cells[0].strip() not in LABELS:
                for column, number in self._numbers(cells).items():
                    columns[column].append(number)
        return {column: (sum(values), sum(values) / len(values)) for column, values in columns.items()}
