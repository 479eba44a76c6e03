"""laptime.toml."""

import difflib
import fnmatch
import itertools
import math
import tomllib
from collections import Counter
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from tracker.errors import InputError
from tracker.schema.basics import Model, Name, Value
from tracker.schema.findings import Expectation
from tracker.schema.results import case_name

CONFIG_FILE = "laptime.toml"
MAX_CONFIG_BYTES = 1_000_000
MAX_CASES = 5000


def _inside_repository(path: str) -> str:
    if PurePosixPath(path).is_absolute() or ".." in PurePosixPath(path).parts:
        raise ValueError(f"{path!r} must be a path inside the repository")
    return PurePosixPath(path).as_posix()


def _function(target: str) -> str:
    file, _, name = target.rpartition(":")
    if not file.endswith(".py") or not name.isidentifier():
        raise ValueError(f'{target!r} must name a file and a function, like "bench.py:attention"')
    return f"{_inside_repository(file)}:{name}"


def _scalar(value: Any) -> Any:
    if not isinstance(value, str | int | float) or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError(f"{value} must be a string, a finite number or a boolean")
    return value


def _tables(value: Any, info: ValidationInfo) -> Any:
    if isinstance(value, dict):
        raise ValueError(f"write [[{info.field_name}]], with two brackets")
    return value


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


RepoPath = Annotated[str, AfterValidator(_inside_repository)]
Function = Annotated[str, AfterValidator(_function)]
Positive = Annotated[float, Field(gt=0)]
Sweep = Annotated[
    list[Annotated[Value, BeforeValidator(_scalar)]], Field(min_length=1), BeforeValidator(_listed)
]


class Table(Model):
    """A TOML table. A mistyped key is answered with the nearest right one."""

    model_config = ConfigDict(strict=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                if key in Config.model_fields:
                    raise ValueError(f"{key!r} belongs above the first table")
                nearest = difflib.get_close_matches(key.lower(), cls.model_fields, n=1)
                hint = f"did you mean {nearest[0]!r}?" if nearest else f"use {', '.join(cls.model_fields)}"
                raise ValueError(f"unknown key {key!r}; {hint}")
        return data


class Benchmark(Table):
    name: Name
    python: Function
    params: Annotated[dict[Name, Sweep], Field(max_length=64)] = {}
    check: Function | None = None
    work: Function | None = None
    cold_l2: bool = False
    order: dict[Name, Annotated[float, Field(ge=0, le=10)]] = {}
    version: Annotated[str, Field(max_length=100)] | int = ""
    gate: Annotated[list[Literal["latency", "peak_memory"]], Field(min_length=1)] = ["latency"]

    @model_validator(mode="after")
    def _orders_name_params(self) -> Self:
        if unknown := self.order.keys() - self.params.keys():
            raise ValueError(f"order names {min(unknown)!r}, which is not one of the params")
        return self

    def grid(self) -> list[dict[str, Value]]:
        """Every combination of the parameters' values."""
        return [dict(zip(self.params, row, strict=True)) for row in itertools.product(*self.params.values())]


class Variant(Table):
    env: dict[
        Annotated[str, Field(pattern=r"^[^=\x00]+$")], Annotated[str, Field(pattern=r"^[^\x00]*$")]
    ] = {}


class ExpectationTable(Table, Expectation):
    pass


class Config(Table):
    suite: Literal["reference"] | None = None
    profile: Literal["quick", "full"] = "quick"
    layers: Annotated[int, Field(ge=1, le=32)] = 4
    kernel_time: bool = False
    paths: Annotated[list[RepoPath], Field(min_length=1), BeforeValidator(_listed)] = ["."]
    build: str | None = None
    build_timeout: Positive = 3600
    interpreter: str | None = None
    pythonpath: Annotated[list[RepoPath], BeforeValidator(_listed)] = []
    preload: Annotated[list[Name], BeforeValidator(_listed)] = []
    sensitivity: Positive | None = None
    budget: Positive = 120
    timeout: Positive = 60
    memory_limit_mb: Positive | None = None
    benchmark: Annotated[list[Benchmark], BeforeValidator(_tables)] = []
    expectation: Annotated[list[ExpectationTable], Field(max_length=90), BeforeValidator(_tables)] = []
    anchor: Name | None = None
    drift_every: Annotated[int, Field(ge=0)] = 20
    variant: dict[Name, Variant] = {}

    @model_validator(mode="after")
    def _distinct_cases(self) -> Self:
        count = sum(math.prod(map(len, benchmark.params.values())) for benchmark in self.benchmark)
        if count > MAX_CASES:
            raise ValueError(f"the params make {count:,} cases; the limit is {MAX_CASES:,}")
        names = Counter(case_name(each.name, params) for each in self.benchmark for params in each.grid())
        for name, times in names.items():
            if times > 1:
                raise ValueError(f"the case {name} is defined {times} times")
        return self

    def watches(self, path: str) -> bool:
        """Whether a change to this file can change a measurement. A folder covers all that is in it."""
        places = [path, *map(str, PurePosixPath(path).parents)]
        return any(
            place == pattern or fnmatch.fnmatchcase(place, pattern)
            # `*` crosses folders already, so `**/` adds only that there may be none.
            for pattern in (each.replace("**/", "*") for each in self.paths)
            for place in places
        )


def parse_config(content: bytes, origin: str = CONFIG_FILE) -> Config:
    """Read laptime.toml; `origin` names it in messages."""
    if len(content) > MAX_CONFIG_BYTES:
        raise InputError(f"{origin} is larger than {MAX_CONFIG_BYTES:,} bytes")
    try:
        return Config.model_validate(tomllib.loads(content.decode("utf-8-sig")))
    except UnicodeDecodeError:
        raise InputError(f"{origin} is not UTF-8 text; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{origin} is not valid TOML: {error}") from None
    except RecursionError:
        raise InputError(f"{origin} nests its values too deeply") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in first["loc"])
        message = first["msg"].removeprefix("Value error, ")
        raise InputError(": ".join(filter(None, [origin, place.lstrip("."), message]))) from None
