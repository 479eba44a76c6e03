"""`laptime token`."""

from click.testing import CliRunner

from laptime.cli import main
from tests.web.service import repo, service

__all__ = ["repo", "service"]


def create(service):
    arguments = ["token", "create", "--project", "engine", "--scope", "read"]
    return CliRunner().invoke(main, arguments, env=service.environment)


def test_the_token_is_printed_alone_and_stored_hashed(service, tmp_path):
    service.create(follow=False)
    (token,) = create(service).stdout.split()
    service.tokens["read"] = token
    assert service.alerts() == []
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("laptime.db*"))
    assert b"engine" in stored
    assert token.encode() not in stored


def test_an_unknown_project(service):
    result = create(service)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "no project 'engine'" in result.stderr
