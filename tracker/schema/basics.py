"""The bounded text and numbers that everything on the wire is made of."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

MAX_NAME = 200
MAX_SAMPLES = 200_000
MAX_FACTS = 64
# The ceiling keeps sums and changes of unit finite.
LARGEST_SAMPLE = 1e100

Name = Annotated[str, StringConstraints(min_length=1, max_length=MAX_NAME, pattern=r"^[^\x00-\x1f\x7f]+$")]
# Empty for a plain number.
Unit = Annotated[str, StringConstraints(max_length=MAX_NAME, pattern=r"^[^\x00-\x1f\x7f]*$")]
Line = Annotated[str, StringConstraints(max_length=1000, pattern=r"^[^\x00]*$")]
Sha = Annotated[str, StringConstraints(pattern=r"^[0-9a-fA-F]{7,64}$", to_lower=True)]
Amount = Annotated[float, Field(ge=0)]
Samples = Annotated[list[Annotated[float, Field(ge=0, le=LARGEST_SAMPLE)]], Field(max_length=MAX_SAMPLES)]
Value = bool | int | float | Line
Params = Annotated[dict[Name, Value], Field(max_length=64)]
# Interpreter, driver and library versions, by name.
Environment = Annotated[dict[Name, Line], Field(max_length=2000)]
# What makes a machine one of its class, such as the GPU's model, by name.
Hardware = Annotated[dict[Name, Line], Field(max_length=MAX_FACTS)]


class Model(BaseModel):
    """Refuses unknown fields and numbers that JSON can't carry."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
