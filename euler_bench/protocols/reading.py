"""A reading: another way to fill in what the paper leaves open, as changes to protocols and methods."""

from pathlib import Path
from typing import Any

from pydantic import Field, JsonValue, field_validator

from euler_bench.protocols.documents import Schema, Settings, suggestion, validate
from euler_bench.protocols.lookup import Lookup
from euler_bench.protocols.method import METHODS
from euler_bench.protocols.protocol import Names
from euler_bench.shipped import CONFIGS


class Reading(Schema):
    name: str = Field(min_length=1)
    description: str = ""
    set: Settings = Field(default_factory=dict)
    # Fields of the entry to replace, or the built-in method to run in its place.
    methods: dict[str, dict[str, JsonValue] | str] = Field(default_factory=dict)
    protocols: Names = ()  # where it applies; everywhere if empty
    folder: Path = Field(default=CONFIGS, exclude=True)  # where its own modules are looked for

    @field_validator("methods")
    @classmethod
    def _are_built_in(cls, methods: dict[str, Any]) -> dict[str, Any]:
        known = METHODS.names()
        for name in (*methods, *methods.values()):
            if isinstance(name, str) and name not in known:
                raise ValueError(f"there is no built-in method '{name}'. {suggestion(name, known)}")
        return methods


def _reading(values: dict[str, Any], path: Path, name: str) -> Reading:
    return validate(Reading, {"name": name, **values, "folder": path.parent.resolve()}, str(path))


READINGS = Lookup("reading", _reading, "Name your own by its YAML file.")
built_in_reading = READINGS.built_in


def find_reading(name_or_path: str) -> Reading:
    return READINGS.find(name_or_path, source="--reading")
