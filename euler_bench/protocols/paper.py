"""The paper's tables: their shapes, and the figures published in them."""

from functools import cache

from pydantic import RootModel

from euler_bench.protocols.cell import Cell
from euler_bench.protocols.documents import Schema, read_mapping, validate
from euler_bench.protocols.method import built_in_method
from euler_bench.protocols.protocol import PAPER_METHODS, Preprocess, Preprocessing, built_in_protocol
from euler_bench.shipped import CONFIGS

Figure = tuple[float, float]  # mean and deviation, in %


class TableShape(Schema):
    title: str
    note: str = ""
    protocols: tuple[str, ...]
    extra_protocols: tuple[str, ...] = ()  # rows that the paper does not have
    preprocess: tuple[Preprocess, ...]
    methods: tuple[str, ...] = PAPER_METHODS
    in_paper: bool = True  # part of `table --all`


@cache
def table_shapes() -> dict[str, TableShape]:
    path = CONFIGS / "tables.yaml"
    return validate(RootModel[dict[str, TableShape]], read_mapping(path), str(path)).root


@cache
def published_figures() -> dict[str, dict[str, dict[str, Figure]]]:
    """By protocol, preprocessing and method."""
    path = CONFIGS / "published.yaml"
    return validate(RootModel[dict[str, dict[str, dict[str, Figure]]]], read_mapping(path), str(path)).root


def published_figure(cell: Cell) -> Figure | None:
    """The paper's figure, if the cell has the paper's data, split and method. Names play no part.

    A reading of the paper's method is still the paper's method.
    """
    treatment = cell.treatment
    if cell.reading and cell.reading.read == treatment:
        treatment = cell.reading.written
    if cell.corruption or treatment.preprocessing != Preprocessing().used_by(cell.preprocess):
        return None
    for name, by_preprocess in published_figures().items():
        protocol = built_in_protocol(name)
        if (protocol.data, protocol.split) == (cell.protocol.data, cell.protocol.split):
            for method, figure in by_preprocess.get(cell.preprocess, {}).items():
                if built_in_method(method).recipe() == treatment.recipe:
                    return figure
    return None
