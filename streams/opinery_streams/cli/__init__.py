"""The `opinery` command. Each command imports what it needs when it runs, so that all of them start fast."""

import sys
from contextlib import suppress

import click

from opinery.base.errors import OpineryError
from opinery_streams.cli import (
    analyze,
    dead_letters,
    evaluate,
    explain,
    fit,
    publish,
    rescore,
    run,
    serve,
    show,
    status,
    top,
    worker,
)
from opinery_streams.cli.output import buffer_standard_output, printable

_SIGNS_OF_NO_MEMORY = "failed to map segment", "Cannot allocate memory", "can't start new thread"


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="opinery")
def opinery() -> None:
    """Live rankings from product reviews and photo comments.

    Try `opinery demo`, or `opinery analyze` on a file of your own.
    """


for module in analyze, dead_letters, evaluate, explain, fit, publish, rescore, run, serve, show, status, top, worker:
    for command in module.COMMANDS:
        opinery.add_command(command)


def main() -> None:
    buffer_standard_output()
    try:
        status = opinery.main(prog_name="opinery", standalone_mode=False)
        sys.stdout.flush()
        sys.exit(status)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        _fail(" ".join(error.format_message().split()) + _commands_to_choose(error), error.exit_code)
    except OpineryError as error:
        _fail(str(error), 1)
    except click.Abort:
        sys.exit(130)
    except OSError as error:
        _fail(f"stopped before the end: {error}", 1)
    except Exception as error:
        if not _is_lack_of_memory(error):
            raise
        error.__traceback__ = None  # its frames hold the memory
        _fail("stopped before the end: out of memory. Allow it more, or give it less at once", 1)


def _is_lack_of_memory(error: BaseException | None) -> bool:
    """Loading a library or starting a thread can be what finds none left."""
    if isinstance(error, ImportError | RuntimeError) and any(sign in str(error) for sign in _SIGNS_OF_NO_MEMORY):
        return True
    return error is not None and (isinstance(error, MemoryError) or _is_lack_of_memory(error.__cause__))


def _commands_to_choose(error: click.ClickException) -> str:
    """For a mistake such as `opinery analyze FILE`, which leaves a word out."""
    if isinstance(error, click.UsageError) and error.ctx and isinstance(group := error.ctx.command, click.Group):
        return f" After `{error.ctx.command_path}` comes one of: {', '.join(group.list_commands(error.ctx))}."
    return ""


def _fail(message: str, status: int) -> None:
    with suppress(OSError):
        sys.stdout.close()  # or Python would try again as it exits, and report that too
    click.echo("opinery: " + "\n".join(map(printable, message.split("\n"))), err=True)
    sys.exit(status)
