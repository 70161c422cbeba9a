"""The `euler-bench` command. Subcommands import the numerical code only once they run."""

from enum import IntEnum
from importlib import import_module
from typing import Any

import click

from euler_bench.errors import MethodError, MissingDataError, UserError

# Each is `module:command` within this package.
_COMMANDS = {
    "list": "listing:list_",
    "run": "run:run",
    "table": "table:table",
    "sweep": "sweep:sweep",
    "errors": "errors:errors",
    "export": "export:export",
    "results": "results:results",
    "figure": "figure:figure",
    "report": "report:report",
    "data": "data:data",
}
ARGUMENTS = "euler_bench.arguments"  # where the context keeps the command line


class Exit(IntEnum):
    """Statuses besides 0 and click's 2 for a mistake in the command line."""

    ERROR = 1
    DATA_MISSING = 3
    METHOD_FAILED = 4
    NOT_VERIFIED = 5
    INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, command = _COMMANDS[cmd_name].split(":")
        return getattr(import_module(f"{__name__}.{module}"), command)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[ARGUMENTS] = args.copy()
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            message, status = "Interrupted. Run the same command to go on from here.", Exit.INTERRUPTED
        except UserError as error:
            message = f"Error: {error}"
            status = {MissingDataError: Exit.DATA_MISSING, MethodError: Exit.METHOD_FAILED}.get(
                type(error), Exit.ERROR
            )
        except OSError as error:
            message, status = f"Error: {error}", Exit.ERROR
        except MemoryError:
            message, status = "Error: out of memory. Use a smaller --size or fewer --jobs.", Exit.ERROR
        click.echo(message, err=True)
        ctx.exit(status)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="euler-bench")
def main() -> None:
    """Reproduce "Euler Sparse Representation for Image Classification" (AAAI-18), and put your own method
    or data beside it. Try `euler-bench run digits`, which needs no download."""
