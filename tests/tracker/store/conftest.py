"""The service's fixtures."""

from tests.postgres import database_url, postgres
from tests.web.service import repo, service

__all__ = ["database_url", "postgres", "repo", "service"]
