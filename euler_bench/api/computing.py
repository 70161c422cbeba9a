"""From plans to their tables: by computing them, or from the reference results."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from euler_bench import shipped
from euler_bench.api.naming import variant_words
from euler_bench.api.options import Options
from euler_bench.api.plans import cells_of
from euler_bench.errors import MethodError, MissingDataError, UserError
from euler_bench.experiments.planning import regrouped
from euler_bench.experiments.progress import tell
from euler_bench.experiments.runner import Result, compute
from euler_bench.experiments.runs import Experiment, file_word
from euler_bench.protocols.plan import Plan
from euler_bench.reporting.latex_text import escape
from euler_bench.reporting.reference import read_reference
from euler_bench.reporting.remarks import remarks
from euler_bench.reporting.table import Table, View, results_table


class Computed(NamedTuple):
    """A table, with the experiment whose results it shows."""

    table: Table
    experiment: Experiment


def compute_tables(plans: Sequence[Plan], options: Options) -> list[Computed]:
    """Compute all the plans at once, so that they share their records and workers."""
    groups = cells_of(plans, options)
    results, computed = regrouped(compute(chain(*groups), options.workspace), groups), []
    for plan, cells, own in zip(plans, groups, results, strict=True):
        table = results_table(plan, own)
        if reading := options.reading:
            idle = (
                []
                if any(cell.reading for cell in cells)
                else [f"The reading {reading.name} changes none of these cells."]
            )
            table = replace(
                table, title=f"{table.title} (reading: {reading.name})", notes=(*table.notes, *idle)
            )
        words = [table.name, *variant_words(plan, cells, options)]
        computed.append(
            Computed(
                replace(table, view=_view(table, plans, options)), Experiment(words, options.command, own)
            )
        )
    return computed


def reference_tables(plans: Sequence[Plan], options: Options) -> list[Table]:
    groups = cells_of(plans, options)
    has_own_method = any(not cell.method.is_built_in for cell in chain(*groups))
    if options.settings or options.reading or options.force or has_own_method:
        raise UserError(
            "--reference prints stored results, so it takes no option that changes what is computed. "
            "Leave out --reference to run with your settings or method."
        )
    tables = map(read_reference(shipped.REFERENCE).table, plans, groups, strict=True)
    return [table.seen_as(_view(table, plans, options)) for table in tables]


def _view(table: Table, plans: Sequence[Plan], options: Options) -> View:
    """Several tables cannot share a caption or a label, so each adds its own."""
    view = options.view
    if len(plans) == 1:
        return view
    title = escape(table.title) if view.caption.startswith("latex:") else table.title
    label = view.label and f"{view.label}-{file_word(table.name.removeprefix('table-'))}"
    return view.model_copy(update={"label": label, "caption": view.caption and f"{view.caption} ({title})"})


def conclude(results: Sequence[Result], frame: object = None, *, needs_all_data: bool = False) -> None:
    """Make the remarks on the results. A failure is an error, since its rows would just be absent."""
    failed = [result for result in results if result.failure]
    missing = [result for result in results if result.missing and needs_all_data and not failed]
    for remark in remarks([r for r in results if not (r.failure or (missing and r.missing))]):
        tell(remark)
    if failed:
        error = MethodError("\n".join(remarks(failed)), frame)
        error.add_note(failed[0].traceback)
        raise error
    if missing:
        raise MissingDataError("\n".join(remarks(missing)))
