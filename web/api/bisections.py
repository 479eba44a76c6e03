"""Bisections, for scripts."""

from fastapi import APIRouter

router = APIRouter(tags=["bisections"])
