"""The plans of `run`, `sweep` and `table`, and their cells under the options."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from euler_bench.api.options import Options
from euler_bench.errors import UserError
from euler_bench.experiments.planning import planned_cells
from euler_bench.experiments.settings import SPLIT_KEYS, applies
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.documents import validate
from euler_bench.protocols.paper import EULER_PAPER, find_plans
from euler_bench.protocols.plan import Plan
from euler_bench.protocols.protocol import Protocol
from euler_bench.reporting.wording import setting_words

OPTIMISTIC = (
    "These are test accuracies, so the best point's is optimistic. To report a chosen value of a "
    "method's own parameter, list the values as its `candidates`: the training samples alone then choose."
)


def run_plan(protocols: Sequence[Protocol], options: Options, grid: Mapping[str, Any] | None = None) -> Plan:
    """Return the plan of a run or, with a grid, of a sweep."""
    protocols = [_for_its_samples(protocol, options) for protocol in protocols]
    name, description = "-".join(protocol.name for protocol in protocols), protocols[0].description
    plan = validate(Plan, {"name": name, "protocols": protocols, "vary": grid or options.sizes}, "")
    if grid is None:
        # A description speaks of the protocol as it is written.
        is_as_written = len(protocols) == 1 and not (options.sizes or options.settings.keys() & SPLIT_KEYS)
        return (
            plan.model_copy(update={"title": f"{name}: {description}"})
            if is_as_written and description
            else plan
        )
    _refuse_sizes(options, "Sweep them instead, as in train_per_class=3,4.")
    keys = list(plan.vary[0])
    if both := options.settings.keys() & {*keys, *(SPLIT_KEYS if set(keys) & set(SPLIT_KEYS) else ())}:
        raise UserError(f"{min(both)} is both swept and set by an option. Keep one.")
    title = f"{name}: accuracy against {' and '.join(map(setting_words, keys))}"
    return plan.model_copy(
        update={"name": "-".join(["sweep", name, *keys]), "title": title, "note": OPTIMISTIC}
    )


def paper_plans(names: Iterable[str], options: Options) -> list[Plan]:
    """Return the tables that the names stand for, each once."""
    _refuse_sizes(options, "Give one, or use `run` with several protocols.")
    plans: dict[str, Plan] = {}
    for plan in (plan for name in names for plan in find_plans(name)):
        if plans.setdefault(plan.name, plan) != plan:
            raise UserError(f"Two tables are named {plan.name}. Rename one of their files.")
    # Each of Tables 3-6 is defined by its preprocessing.
    wanted = [
        p
        for p in plans.values()
        if p.paper != EULER_PAPER or set(p.preprocess) <= set(options.preprocess or p.preprocess)
    ]
    if not wanted:
        raise UserError("--preprocess leaves none of those tables. Leave it out, or use `table summary`.")
    return wanted


def cells_of(plans: Sequence[Plan], options: Options) -> list[list[Cell]]:
    """Return each plan's cells, as the options have them."""
    groups = planned_cells([_as_asked(plan, options) for plan in plans], options.reading, options.settings)
    protocols = [cell.protocol for cells in groups for cell in cells if cell.protocol.occluder]
    if protocols and all(protocol.corruption != "block" for protocol in protocols):
        raise UserError("An occluder is the picture of a block. Add --set corruption=block, or leave it out.")
    return groups


def _as_asked(plan: Plan, options: Options) -> Plan:
    """An option wins over what the plan sets or varies."""
    settings, protocols = options.settings, plan.protocols
    if plan.paper and settings.keys() & SPLIT_KEYS:  # rows that differed only in their split would be equal
        rest = [(each.data, each.preprocessing, each.corruption, each.level) for each in protocols]
        protocols = tuple(each for n, each in enumerate(protocols) if rest[n] not in rest[:n])
    methods = options.methods or plan.methods
    sizes = settings.keys() & SPLIT_KEYS

    def kept(values: Mapping[str, Any]) -> dict[str, Any]:
        """Leave out the plan's own settings of methods that have been replaced, and its training size."""
        is_replaced = bool(plan.paper and options.methods)
        return {
            key: value
            for key, value in values.items()
            if not (sizes and key in SPLIT_KEYS and key not in sizes)
            and (not is_replaced or key == "protocols" or any(applies(key, method) for method in methods))
        }

    changes = {
        "protocols": protocols,
        "preprocess": plan.preprocess if plan.paper == EULER_PAPER else options.preprocess or plan.preprocess,
        "methods": methods,
        "added": options.add_methods,
        "set": kept(plan.set),
        "vary": [
            {key: [settings[key]] if key in settings else values for key, values in kept(grid).items()}
            for grid in plan.vary
        ],
    }
    return plan.model_copy(update=changes)


def _for_its_samples(protocol: Protocol, options: Options) -> Protocol:
    """Plain vectors are not downsampled, unless that is asked for."""
    are_vectors = len(options.workspace.data.catalogue(protocol.data).shape) == 1
    if not are_vectors or options.preprocess or "preprocess" in protocol.model_fields_set:
        return protocol
    options.workspace.tell("The samples are vectors, not images: skipping downsample.")
    return protocol.model_copy(update={"preprocess": ("pca",)})


def _refuse_sizes(options: Options, cure: str) -> None:
    if options.sizes:
        raise UserError(f"Only `run` takes several training sizes. {cure}")
