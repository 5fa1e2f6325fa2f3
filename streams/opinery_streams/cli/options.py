"""Options that several commands share. Each group reaches its command as one object."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Any, TypeAlias

import click

from opinery.events import KINDS, fold
from opinery.model.folder import METHODS, Method, Model
from opinery.rows import PHOTO_SCORES
from opinery_streams.cli.output import FORMATS, Format
from opinery_streams.files import Layout
from opinery_streams.settings import Settings

Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]
FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
_TOP_ROWS = 20


def _group(name: str, group: type[Any], *options: Decorator) -> Decorator:
    """The options are named after the fields of the dataclass `group`."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(command)
        def gather(**given: Any) -> Any:
            values = {field.name: given.pop(field.name) for field in fields(group)}
            return command(**given, **{name: group(**values)})

        for option in reversed(options):
            option(gather)
        return gather

    return decorate


def variable(flag: str, *names: str, **options: Any) -> Decorator:
    """An option that an OPINERY_* variable can set too."""
    name = "OPINERY_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, *names, envvar=name, show_envvar=True, show_default=True, **options)


def _pairs(_: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter(f"write it as {option.metavar}")
    return dict(pair.split("=", 1) for pair in pairs)


def _folded(_: click.Context, __: click.Parameter, label: str | None) -> str:
    return fold(label or "")


@dataclass(frozen=True)
class ModelChoice:
    model: Path | None
    method: Method | None
    tagger: str | None

    @property
    def was_made(self) -> bool:
        return bool(self.model or self.method or self.tagger)

    def load(self) -> Model:
        model = Model.load(self.model) if self.model else Model.shipped(self.method or "default")
        if self.model and self.method and self.method != model.settings.method:
            raise click.UsageError(f"{self.model} is a model for --method {model.settings.method}")
        return model.with_settings(tagger=self.tagger) if self.tagger else model

    def as_arguments(self) -> list[str]:
        return [f"--{name}={value}" for name, value in vars(self).items() if value]


@dataclass(frozen=True)
class View:
    format_: Format
    count: int | None
    all_: bool
    worst: bool

    def limit(self, *, all_unless_table: bool = False) -> int | None:
        if self.count and self.all_:
            raise click.UsageError("give -n or --all, not both")
        whole = self.all_ or (all_unless_table and self.format_ != "table")
        return self.count or (None if whole else _TOP_ROWS)


kind = click.argument("kind", type=click.Choice(KINDS))
format_ = click.option("--format", "format_", type=click.Choice(FORMATS), default="table", show_default=True)
by = click.option("--by", type=click.Choice(PHOTO_SCORES), default="quality", show_default=True)
region = click.option("--region", callback=_folded, help="Count only the comments that carry this region.")
domain = click.option("--domain", callback=_folded, help="Only this kind of product.")
resources = click.option(
    "--resource",
    "resources",
    multiple=True,
    help="Rank products by this resource. Repeat it, or use commas, to count several as one.",
    callback=lambda _, __, given: list(dict.fromkeys(filter(None, map(_term, ",".join(given).split(","))))),
)
settings = _group(
    "settings",
    Settings,
    variable("--kafka", default=Settings.kafka, metavar="HOST:PORT"),
    variable("--redis", default=Settings.redis, metavar="URL"),
    variable("--prefix", default=Settings.prefix, help="Starts the names of topics and keys."),
    variable("--partitions", default=Settings.partitions, type=click.IntRange(1), help="For new topics."),
)
model = _group(
    "choice",
    ModelChoice,
    variable("--model", type=click.Path(file_okay=False, path_type=Path), help="A folder that `fit` wrote."),
    variable("--method", type=click.Choice(METHODS), help="Use the shipped model of this method."),
    variable("--tagger", metavar="PIPELINE", help="Tag with this spaCy pipeline."),
)
layout = _group(
    "layout",
    Layout,
    click.option(
        "--column",
        "columns",
        metavar="FIELD=NAME",
        multiple=True,
        callback=_pairs,
        help="Read a field from this column.",
    ),
    click.option(
        "--set",
        "constants",
        metavar="FIELD=VALUE",
        multiple=True,
        callback=_pairs,
        help="Give every row this value.",
    ),
)
view = _group(
    "view",
    View,
    format_,
    click.option(
        "-n",
        "count",
        type=click.IntRange(1, 10**9),
        metavar="N",
        help=f"Rows to show.  [default: {_TOP_ROWS}]",
    ),
    click.option("--all", "all_", is_flag=True, help="Show every row."),
    click.option("--worst", is_flag=True, help="Start from the lowest score."),
)


def _term(text: str) -> str:
    return " ".join(text.lower().split())
