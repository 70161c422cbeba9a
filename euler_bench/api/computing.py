"""Compute the tables of `run`, `sweep` and `table`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from euler_bench import shipped
from euler_bench.api.options import Options
from euler_bench.errors import UserError
from euler_bench.experiments.runner import Result, compute
from euler_bench.experiments.runs import Experiment
from euler_bench.experiments.settings import SPLIT_KEYS, apply_settings
from euler_bench.experiments.sweep import Axes, sweep_cells
from euler_bench.protocols.cell import Cell, grid
from euler_bench.protocols.documents import suggestion
from euler_bench.protocols.method import built_in_method
from euler_bench.protocols.paper import table_shapes
from euler_bench.protocols.protocol import Protocol, built_in_protocol
from euler_bench.reporting.reference import read_reference
from euler_bench.reporting.summary import Measured
from euler_bench.reporting.table import (
    Table,
    named_table,
    protocol_table,
    results_table,
    sweep_table,
    under_reading,
)


@dataclass(frozen=True)
class Computed:
    """A table, with the experiment whose results it shows."""

    table: Table
    experiment: Experiment
    axes: Axes | None = None  # of a sweep, which has a plot

    @property
    def results(self) -> Sequence[Result]:
        return self.experiment.results


def sized_cells(cells: Sequence[Cell], options: Options) -> list[tuple[dict[str, Any], Cell]]:
    """Each cell at each training size, with that size if there are several."""
    points: list[dict[str, Any]] = [
        {key: size} for key, sizes in options.sizes.items() for size in sizes
    ] or [{}]
    sized = [(point, cell) for point in points for cell in apply_settings(cells, point)]
    rows = list(dict.fromkeys((cell.protocol.name, cell.preprocess) for cell in cells))
    return sorted(sized, key=lambda pair: rows.index((pair[1].protocol.name, pair[1].preprocess)))


def compute_protocols(protocols: Sequence[Protocol], options: Options) -> Computed:
    cells = protocol_cells(protocols, options)
    sized = sized_cells(cells, options)
    results = compute((cell for _, cell in sized), options.workspace)
    measured = [Measured.of(result, point) for result, (point, _) in zip(results, sized, strict=True)]
    table = under_reading(protocol_table(measured, protocols[0].description), options.reading)
    return Computed(
        table, Experiment([table.name, *variant(protocols, cells, options)], options.command, results)
    )


def compute_sweep(protocol: Protocol, axes: Axes, options: Options) -> Computed:
    _refuse_sizes(options, "Sweep them instead, as in train_per_class=3,4.")
    if both := axes.keys() & options.settings.keys():
        raise UserError(f"{min(both)} is both swept and set by an option. Keep one.")
    unswept = protocol_cells([protocol], options)
    points, cells = zip(*sweep_cells(unswept, axes), strict=True)
    results = compute(cells, options.workspace)
    table = under_reading(sweep_table(points, results), options.reading)
    experiment = Experiment([table.name, *variant([protocol], unswept, options)], options.command, results)
    return Computed(table, experiment, axes)


def protocol_cells(protocols: Sequence[Protocol], options: Options) -> list[Cell]:
    """The cells that the options ask for. Plain vectors are not downsampled, unless that is asked for."""
    cells = options.adjust(
        cell
        for protocol in protocols
        for cell in grid(
            [protocol], options.preprocess or protocol.preprocess, options.choose_methods(protocol.methods)
        )
    )
    for protocol in protocols:
        are_vectors = len(options.workspace.data.catalogue(protocol.data).shape) == 1
        if are_vectors and not options.preprocess and "preprocess" not in protocol.model_fields_set:
            options.workspace.tell("The samples are vectors, not images: skipping downsample.")
            cells = [c for c in cells if (c.protocol.name, c.preprocess) != (protocol.name, "downsample")]
    return cells


def variant(protocols: Sequence[Protocol], cells: Sequence[Cell], options: Options) -> list[str]:
    first = protocols[0]
    words = options.variant(cells, [method.name for method in first.methods], first.preprocess)
    if first.split.is_listed:
        words = [first.split.path.resolve().stem if first.split.path else "given_splits", *words]
    return ["{}x{}".format(*first.data.size), *words] if first.data.size and not first.data.name else words


def compute_tables(cells: Mapping[str, Sequence[Cell]], options: Options) -> list[Computed]:
    results = iter(compute((cell for group in cells.values() for cell in group), options.workspace))
    computed = []
    for name, group in cells.items():
        part, shape = list(islice(results, len(group))), table_shapes()[name]
        table = under_reading(results_table(name, part), options.reading)
        words = [table.name, *options.variant(group, shape.methods, shape.preprocess)]
        computed.append(Computed(table, Experiment(words, options.command, part)))
    return computed


def reference_tables(cells: Mapping[str, Sequence[Cell]], options: Options) -> list[Table]:
    own_method = any(not cell.method.is_built_in for group in cells.values() for cell in group)
    if options.settings or options.reading or options.force or own_method:
        raise UserError(
            "--reference prints stored results, so it takes no option that changes what is computed. "
            "Leave out --reference to run with your settings or method."
        )
    reference = read_reference(shipped.REFERENCE)
    return [
        reference.labelled(named_table(name, list(map(reference.summary, group))))
        for name, group in cells.items()
    ]


def table_cells(names: Sequence[str], options: Options) -> dict[str, list[Cell]]:
    """The cells of these tables of configs/tables.yaml, as the options have them."""
    _refuse_sizes(options, "Give one, or use `run` with several protocols.")
    if unknown := [name for name in names if name not in table_shapes()]:
        raise UserError(f"There is no table '{unknown[0]}'. {suggestion(unknown[0], table_shapes())}")
    cells = {name: group for name in names if (group := _cells_as_written(name, options))}
    if not cells:
        raise UserError("--preprocess leaves none of those tables. Leave it out, or use `table summary`.")
    changed = iter(options.adjust(cell for group in cells.values() for cell in group))
    return {name: list(islice(changed, len(group))) for name, group in cells.items()}


def _cells_as_written(name: str, options: Options) -> list[Cell]:
    shape = table_shapes()[name]
    preprocess = options.preprocess or shape.preprocess
    if shape.in_paper:  # such a table is defined by its preprocessing
        preprocess = tuple(step for step in shape.preprocess if step in preprocess)
    # An extra row differs from another only in its split.
    extras = () if options.settings.keys() & SPLIT_KEYS else shape.extra_protocols
    methods = options.choose_methods(map(built_in_method, shape.methods))
    cells = []
    for protocol in (*shape.protocols, *extras):
        row = grid([built_in_protocol(protocol)], preprocess, methods)
        counts = () if "dimensions" in options.settings else shape.dimensions.get(protocol, ())
        cells += [cell for count in counts for cell in apply_settings(row, {"dimensions": count})] or row
    return cells


def _refuse_sizes(options: Options, cure: str) -> None:
    if options.sizes:
        raise UserError(f"Only `run` takes several training sizes. {cure}")
