"""Webhooks, and what the CI hook calls."""

from fastapi import APIRouter

router = APIRouter(tags=["forges"])
