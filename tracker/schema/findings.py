"""What is claimed of a run's cases, and the findings where a run says otherwise."""

from typing import Annotated, Literal

from pydantic import FailFast, Field

from tracker.schema.basics import Amount, Line, Model, Name, Text, Value, at_most, described


class Growth(Model):
    """A benchmark's time grows no faster than `param` to the power `order`."""

    benchmark: Name
    param: Name
    order: Annotated[float, Field(ge=0, le=10)]


class Expectation(Model):
    """Both are written like a case with some params left out; cases that agree in all others are compared."""

    case: Line
    no_slower_than: Line
    margin: Annotated[float, Field(gt=-100)] = Field(5, description="In percent; below 0, it must be faster.")
    where: Annotated[dict[Name, Annotated[list[Value], at_most(1000)]], at_most(64)] = Field(
        {}, description="The only values of these params that it covers."
    )


class Ceiling(Model):
    """A testbed's measured read bandwidth in bytes a second, and how many bytes its caches hold."""

    bandwidth: Annotated[float, Field(gt=0)]
    cache: Amount


class Claims(Model):
    growth: Annotated[list[Growth], at_most(100)] = Field(default_factory=list)
    expectations: Annotated[list[Expectation], at_most(100)] = Field(default_factory=list)
    ceiling: Ceiling | None = None


class Point(Model):
    """`at` is a param's value or a label. `low` and `high` allow for the noise."""

    at: Annotated[float | Line, described("a finite number, or a line of text without a NUL")]
    value: Amount
    low: Amount
    high: Amount


class Curve(Model):
    name: Line
    points: Annotated[list[Point], FailFast()]


class Finding(Model):
    """Something odd within one run. `key` is the same for the same oddity in another run."""

    kind: Literal["cliff", "growth", "expectation", "impossible"]
    key: Text
    sentence: Text
    cases: Annotated[list[Text], FailFast()]
    new: bool | None = Field(None, description="The commit before lacked it; null if that is not known.")
    axis: Line = Field(description="What `at` is, in the curves.")
    unit: Line
    curves: Annotated[list[Curve], FailFast()]
