"""The service's settings, from LAPTIME_* variables."""

import ipaddress
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from tracker.errors import InputError

Folder = Annotated[Path, AfterValidator(lambda path: Path(os.path.expanduser(path)).absolute())]  # noqa: PTH111


def _default_database() -> str:
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    return f"sqlite:///{data / 'laptime' / 'laptime.db'}"


def _unambiguous(url: str) -> str:
    """The rest of such a password would be taken for the host, and shown in errors."""
    if re.match(r"postgres[\w+]*://[^:/]*:[^@]*@[^?]*@", url):
        raise ValueError("write an @ in the password as %40")
    return url


def _networks(text: str) -> str:
    for each in () if text == "*" else text.split(","):
        ipaddress.ip_network(each.strip())
    return text


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="LAPTIME_", env_ignore_empty=True, allow_inf_nan=False, str_strip_whitespace=True
    )

    database_url: Annotated[str, AfterValidator(_unambiguous)] = Field(
        default_factory=_default_database, repr=False
    )
    cache_dir: Folder = Field(default_factory=lambda: Path.home() / ".cache" / "laptime")
    poll_seconds: float = Field(30, gt=0, le=86_400)
    lease_seconds: float = Field(60, gt=0, le=86_400)
    trace_days: float | None = Field(None, gt=0, le=36_500)
    lock_file: Folder = Path("/tmp/laptime.lock")
    log_format: Literal["text", "json"] = "text"
    log_requests: bool = True
    metrics_token: SecretStr | None = Field(None, min_length=16)
    trusted_proxies: Annotated[str, AfterValidator(_networks)] = "127.0.0.1,::1"

    @classmethod
    def load(cls, **flags: Any) -> Self:
        """Read the environment. A flag that was given wins."""
        try:
            return cls(**{name: value for name, value in flags.items() if value is not None})
        except ValidationError as error:
            first = error.errors()[0]
            reason = first["msg"].removeprefix("Value error, ")
            raise InputError(f"LAPTIME_{str(first['loc'][0]).upper()}: {reason}") from None
