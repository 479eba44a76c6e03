"""The service's fixtures."""

from tests.web.service import repo, service

__all__ = ["repo", "service"]
