"""The one place that writes quantities and ratios for people."""

import math

from tracker.schema.results import Work

SECONDS = {"s": 1.0, "ms": 1e-3, "µs": 1e-6, "us": 1e-6, "ns": 1e-9}
BYTES = {"GB": 1e9, "MB": 1e6, "kB": 1e3, "B": 1.0}
# From here on, "1.5x" reads better than "50%".
FACTOR_FROM = 1.5


def number(value: float) -> str:
    """Three significant digits, without an exponent."""
    decimals = max(0, 2 - math.floor(math.log10(abs(float(f"{value:.3g}"))))) if value else 0
    return f"{value:,.{decimals}f}"


def _scaled(value: float, scales: dict[str, float]) -> str:
    unit = next((unit for unit, size in scales.items() if value >= size * 0.9995), list(scales)[-1])
    return f"{number(value / scales[unit])} {unit}"


def quantity(value: float, unit: str) -> str:
    """A value in the most readable multiple of its unit: 0.0081 s is `8.10 ms`."""
    for scales in (SECONDS, BYTES):
        if unit in scales and value:
            return _scaled(value * scales[unit], scales)
    return f"{number(value)} {unit}"


def rates(work: Work, value: float, unit: str) -> tuple[str, str] | None:
    """Bytes and operations a second, for work done in a time."""
    if unit not in SECONDS or not value:
        return None
    seconds = value * SECONDS[unit]
    return (
        _scaled(work.bytes / seconds, {"TB/s": 1e12, "GB/s": 1e9}),
        _scaled(work.flops / seconds, {"TFLOP/s": 1e12, "GFLOP/s": 1e9}),
    )


def percent(ratio: float) -> str:
    """A ratio as a signed change: `+4.2%`."""
    change = 100 * (ratio - 1)
    return f"{round(change, 1) + 0.0:+.1f}%" if abs(change) < 9.95 else f"{change:+.0f}%"


def factor(ratio: float) -> str:
    return f"{ratio:.1f}x" if ratio < 9.95 else f"{ratio:,.0f}x"
