"""`euler-bench list`"""

from pathlib import Path

import click

from euler_bench.cli.options import data_dir_option
from euler_bench.errors import UserError


@click.command("list", short_help="Show the protocols and methods, and which data is present.")
@click.argument("name", required=False)
@data_dir_option
def list_(name: str | None, data_dir: Path) -> None:
    """Show the protocols and methods, and which data is present.

    With the NAME of one, print its YAML file, to copy and edit: `euler-bench list coil20 > mine.yaml`.
    """
    click.echo(
        _file(name).read_text(encoding="utf-8") if name else _overview(data_dir.expanduser()), nl=False
    )


def _file(name: str) -> Path:
    from euler_bench.protocols.documents import suggestion
    from euler_bench.protocols.method import METHODS
    from euler_bench.protocols.protocol import PROTOCOLS

    files = {path.stem: path for folder in (PROTOCOLS, METHODS) for path in sorted(folder.glob("*.yaml"))}
    if name not in files:
        raise UserError(f"There is no protocol or method '{name}'. {suggestion(name, files)}")
    return files[name]


def _overview(data_dir: Path) -> str:
    from tabulate import tabulate

    from euler_bench.data.loading import is_present
    from euler_bench.protocols.method import built_in_method, built_in_methods
    from euler_bench.protocols.protocol import built_in_protocol, built_in_protocols

    protocols = [
        (protocol.name, "present" if is_present(protocol.data, data_dir) else "missing", protocol.description)
        for protocol in map(built_in_protocol, built_in_protocols())
    ]
    methods = [(method.name, method.description) for method in map(built_in_method, built_in_methods())]
    parts = [
        tabulate(protocols, ["protocol", "data", ""]),
        tabulate(methods, ["method", ""]),
        f"Data is looked for in {data_dir}.\n"
        "`euler-bench data fetch NAME` gets a missing set, or says how to.",
    ]
    return "\n\n".join(parts) + "\n"
