"""`euler-bench list`"""

from pathlib import Path

import click

from euler_bench.cli.options import data_dir_option
from euler_bench.errors import UserError


@click.command(
    "list", short_help="Show the protocols, methods, readings and papers, and which data is present."
)
@click.argument("name", required=False)
@data_dir_option
def list_(name: str | None, data_dir: Path) -> None:
    """Show the protocols, methods, readings and papers, and which data is present.

    With the NAME of one, print its YAML file, to copy and edit: `euler-bench list coil20 > mine.yaml`.
    """
    from euler_bench.cli.output import print_bytes, print_text

    if name:  # meant for a file, so UTF-8 whatever the console
        print_bytes(_yaml(name))
    else:
        print_text(_overview(data_dir.expanduser()))


def _yaml(name: str) -> bytes:
    from euler_bench.protocols.documents import suggestion
    from euler_bench.protocols.method import METHODS
    from euler_bench.protocols.paper import PAPERS
    from euler_bench.protocols.protocol import PROTOCOLS
    from euler_bench.protocols.reading import READINGS

    lookups = {each: lookup for lookup in (PAPERS, READINGS, METHODS, PROTOCOLS) for each in lookup.names()}
    if name not in lookups:
        raise UserError(
            f"There is no protocol, method, reading or paper '{name}'. {suggestion(name, lookups)}"
        )
    return lookups[name].yaml(name)


def _overview(data_dir: Path) -> str:
    from tabulate import tabulate

    from euler_bench.data.loading import is_present
    from euler_bench.protocols.method import METHODS, built_in_method
    from euler_bench.protocols.paper import PAPERS
    from euler_bench.protocols.protocol import PROTOCOLS, built_in_protocol
    from euler_bench.protocols.reading import READINGS, built_in_reading

    protocols = [
        (protocol.name, "present" if is_present(protocol.data, data_dir) else "missing", protocol.description)
        for protocol in map(built_in_protocol, PROTOCOLS.names())
    ]
    methods = [(method.name, method.description) for method in map(built_in_method, METHODS.names())]
    readings = [(each.name, each.description) for each in map(built_in_reading, READINGS.names())]
    papers = [
        (name, (plans := PAPERS.built_in(name))[0].cite, ", ".join(p.name for p in plans))
        for name in PAPERS.names()
    ]
    parts = [
        tabulate(protocols, ["protocol", "data", ""]),
        tabulate(methods, ["method", ""]),
        tabulate(readings, ["reading", ""], maxcolwidths=[None, 76] if readings else None),
        tabulate(papers, ["paper", "", "tables"]),
        f"Data is looked for in {data_dir}.\n"
        "`euler-bench data fetch NAME` gets a missing set, or says how to.",
    ]
    return "\n\n".join(parts) + "\n"
