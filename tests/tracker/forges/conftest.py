"""The service's fixtures, and the stand-in forge's."""

from tests.postgres import postgres
from tests.standin.bot import bot, kind, outside_ci, site
from tests.web.service import repo, service

__all__ = ["bot", "kind", "outside_ci", "postgres", "repo", "service", "site"]
