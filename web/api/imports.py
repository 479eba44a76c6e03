"""Result files go in, and whole histories come out."""

from fastapi import APIRouter

router = APIRouter(tags=["imports"])
