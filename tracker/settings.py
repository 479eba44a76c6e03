"""The service's settings, from LAPTIME_* variables."""

import os
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from tracker.errors import InputError

Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]


def _default_database() -> str:
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    return f"sqlite:///{data / 'laptime' / 'laptime.db'}"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="LAPTIME_", env_ignore_empty=True, allow_inf_nan=False)

    database_url: str = Field(default_factory=_default_database)
    cache_dir: Folder = Field(default_factory=lambda: Path.home() / ".cache" / "laptime")
    poll_seconds: float = Field(30, gt=0, le=86_400)
    lease_seconds: float = Field(60, gt=0, le=86_400)
    trace_days: float | None = Field(None, gt=0, le=36_500)

    @classmethod
    def load(cls, **flags: Any) -> Self:
        """Read the environment. A flag that was given wins."""
        try:
            return cls(**{name: value for name, value in flags.items() if value is not None})
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"LAPTIME_{str(first['loc'][0]).upper()}: {first['msg']}") from None
