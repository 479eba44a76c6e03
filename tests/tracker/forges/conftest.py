"""The service's fixtures, and the stand-in forge's."""

from tests.standin.bot import bot, kind, outside_ci, service, site
from tests.web.service import repo

__all__ = ["bot", "kind", "outside_ci", "repo", "service", "site"]
