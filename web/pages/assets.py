"""Scripts and styles, all served from this machine."""

from importlib.util import find_spec
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles


def install(app: FastAPI) -> None:
    # Only its script is needed, so the plotly package is found but never imported.
    plotly = find_spec("plotly")
    if plotly is None or plotly.origin is None:
        raise ModuleNotFoundError("No module named 'plotly'", name="plotly")
    app.mount("/static/plotly", StaticFiles(directory=Path(plotly.origin).parent / "package_data"))
    app.mount("/static", StaticFiles(directory=Path(__file__).parents[1] / "static"))
