"""The named tables' shapes, and the figures that papers have published."""

from functools import cache, cached_property
from typing import Any, NamedTuple

from pydantic import Field, JsonValue, RootModel

from euler_bench.protocols.cell import Cell
from euler_bench.protocols.documents import Schema, read_mapping, validate
from euler_bench.protocols.method import built_in_method
from euler_bench.protocols.protocol import PAPER_METHODS, Preprocess, Preprocessing, built_in_protocol
from euler_bench.shipped import CONFIGS


class Figure(NamedTuple):
    mean: float  # in %
    std: float | None
    note: str


class TableShape(Schema):
    title: str
    note: str = ""
    protocols: tuple[str, ...]
    extra_protocols: tuple[str, ...] = ()  # rows that the paper does not have
    preprocess: tuple[Preprocess, ...]
    dimensions: dict[str, tuple[int, ...]] = Field(default_factory=dict)  # a row for each, by protocol
    methods: tuple[str, ...] = PAPER_METHODS
    in_paper: bool = True  # part of `table --all`


@cache
def table_shapes() -> dict[str, TableShape]:
    path = CONFIGS / "tables.yaml"
    return validate(RootModel[dict[str, TableShape]], read_mapping(path), str(path)).root


class PublishedRow(Schema):
    protocol: str
    preprocess: Preprocess
    set: dict[str, JsonValue] = Field(default_factory=dict)
    figures: dict[str, float | tuple[float, float]]  # by method
    also: dict[str, str] = Field(
        default_factory=dict
    )  # further methods, each with the one whose figure it gets
    note: str = ""

    @cached_property
    def experiment(self) -> tuple[Any, ...]:
        protocol = built_in_protocol(self.protocol)
        sizes = Preprocessing.model_validate(
            dict(protocol.preprocessing)
            | {k: v for k, v in self.set.items() if k in Preprocessing.model_fields}
        )
        corruption = (self.set["corruption"], self.set["level"]) if "corruption" in self.set else None
        return protocol.data, protocol.split, sizes.used_by(self.preprocess), corruption


@cache
def published_rows() -> list[PublishedRow]:
    path = CONFIGS / "published.yaml"
    return validate(RootModel[dict[str, list[PublishedRow]]], read_mapping(path), str(path)).root["rows"]


def published_figure(cell: Cell) -> Figure | None:
    """If the cell has the data, split and method of a published one. Names play no part.

    A reading of the paper's method is still the paper's method.
    """
    treatment = cell.treatment
    if cell.reading and cell.reading.read == treatment:
        treatment = cell.reading.written
    experiment = cell.protocol.data, cell.protocol.split, treatment.preprocessing, cell.corruption
    for row in (row for row in published_rows() if row.experiment == experiment):
        for method in (*row.figures, *row.also):
            if built_in_method(method).recipe() == treatment.recipe:
                figure = row.figures[row.also.get(method, method)]
                return (
                    Figure(*figure, row.note) if isinstance(figure, tuple) else Figure(figure, None, row.note)
                )
    return None
