"""The words by which an experiment's files are named."""

from collections.abc import Sequence

from euler_bench.api.options import Options
from euler_bench.protocols.cell import Cell
from euler_bench.protocols.entry import Method
from euler_bench.protocols.method import METHODS
from euler_bench.protocols.plan import Plan
from euler_bench.reporting.wording import settings_text, value_text

_MOST_NAMED = 4  # methods in a file's name


def variant_words(plan: Plan, cells: Sequence[Cell], options: Options) -> list[str]:
    """Return words for what the options have changed in the plan's cells."""
    first, words = plan.protocols[0], []
    if first.data.size and not (plan.paper or first.data.name):
        words.append("{}x{}".format(*first.data.size))
    if first.split.is_listed and not plan.paper:
        words.append(first.split.path.resolve().stem if first.split.path else "given_splits")
    words += dict.fromkeys(cell.reading.name for cell in cells if cell.reading)
    steps = tuple(dict.fromkeys(cell.preprocess for cell in cells))
    if options.preprocess and steps != (plan.preprocess or first.preprocess):
        words += steps
    words += method_words(cells, plan.methods_on(first), options)
    changed = {key for cell in cells for key in (*cell.changes, *cell.point)}
    words += [
        settings_text({k: v}) for k, v in sorted(options.settings.items()) if k.rpartition(".")[2] in changed
    ]
    return words + ["_".join([key, *map(value_text, values)]) for key, values in options.sizes.items()]


def method_words(cells: Sequence[Cell], usual: Sequence[Method], options: Options) -> list[str]:
    """Return words for the cells' methods, or for those that they have beyond the usual ones."""
    ours, names = METHODS.names(), [method.name for method in usual]
    words = {c.method.name: c.method.name if c.method.name in ours else c.method.label for c in cells}
    if options.methods and list(words)[: len(names)] != names:
        return _briefly(list(words.values()))
    added = [word for name, word in words.items() if name not in names]
    return ["with", *_briefly(added)] if added else []


def _briefly(methods: list[str]) -> list[str]:
    return methods if len(methods) <= _MOST_NAMED else [f"{len(methods)}_methods"]
