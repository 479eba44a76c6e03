"""Jinja, with the filters that the templates share."""

import re
from datetime import datetime
from pathlib import Path
from typing import Any

from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tracker import git, units, wording
from tracker.store.columns import now
from tracker.workflows import ranges
from web.guards import CHART_POLICY, POLICY
from web.pages import tables

_SPANS = {"day": 86_400, "hour": 3600, "minute": 60}


def ago(moment: datetime) -> str:
    seconds = (now() - moment).total_seconds()
    if not -60 < seconds < 30 * _SPANS["day"]:
        return moment.date().isoformat()
    unit = next((unit for unit, span in _SPANS.items() if seconds >= span), None)
    return f"{wording.counted(int(seconds // _SPANS[unit]), unit)} ago" if unit else "just now"


def claim(sentence: str) -> list[str]:
    """Split a verdict's sentence into its claim and the figures or reason after it."""
    return re.split(r"(?<=:) | (?=\([\d+-])", sentence, maxsplit=1)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parents[1] / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(
    ago=ago,
    capital=capital,
    claim=claim,
    counted=wording.counted,
    quantity=units.quantity,
    percent=units.percent,
    without_credentials=git.without_credentials,
)
_templates.globals.update(wording=wording, units=units, tables=tables, as_outcome=ranges.as_outcome)


def render(template: str, status: int = 200, **values: Any) -> HTMLResponse:
    page = _templates.get_template(template).render(values)
    policy = CHART_POLICY if "chart" in values or values.get("curves") else POLICY
    return HTMLResponse(page, status, {"Cache-Control": "no-cache", "Content-Security-Policy": policy})
