"""Options that several commands share. Each group reaches its command as one object."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Any, TypeAlias

import click
from click.core import ParameterSource

from opinery.base.errors import OpineryError
from opinery.base.events import KINDS, fold
from opinery.base.rows import PHOTO_SCORES, TermKindName
from opinery.model.folder import METHODS, Method, Model
from opinery.reviews.lookup import plain_term
from opinery.reviews.periods import PERS, Months, Per, first_month, last_month
from opinery_streams.base.settings import SECURITY, Settings, variable_of
from opinery_streams.cli.output import FORMATS, Format
from opinery_streams.files import Layout
from opinery_streams.files.layout import DATE_ORDERS

Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]
FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
_TOP_ROWS = 20


def _group(name: str, group: type[Any], *options: Decorator, make: Callable[..., Any] | None = None) -> Decorator:
    """The options are named after fields of the dataclass `group`, which `make` builds if they are not all."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(command)
        def gather(**given: Any) -> Any:
            values = {field.name: given.pop(field.name) for field in fields(group) if field.name in given}
            return command(**given, **{name: (make or group)(**values)})

        for option in reversed(options):
            option(gather)
        return gather

    return decorate


def variable(flag: str, *names: str, **options: Any) -> Decorator:
    """An option that an OPINERY_* variable can set too."""
    name = variable_of(flag.removeprefix("--").replace("-", "_"))
    return click.option(flag, *names, envvar=name, show_envvar=True, show_default=True, **options)


def typed(*names: str) -> list[str]:
    """The flags of those of the running command's parameters that stand on its command line."""
    context = click.get_current_context()
    return [
        parameter.opts[0]
        for parameter in context.command.params
        if parameter.name in names and context.get_parameter_source(parameter.name) is ParameterSource.COMMANDLINE
    ]


def _help_security(context: click.Context, _: click.Parameter, asked: bool) -> None:
    if asked:
        page = context.make_formatter()
        with page.section("Variables for TLS and logins (docs/security.md has the rights that each user needs)"):
            page.write_dl([(variable_of(name), meaning) for name, meaning in SECURITY.items()])
        click.echo(page.getvalue(), nl=False)
        context.exit()


def _pairs(_: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter(f"write it as {option.metavar}")
    return dict(pair.split("=", 1) for pair in pairs)


def _folded(_: click.Context, __: click.Parameter, label: str | None) -> str:
    return fold(label or "")


def _month_option(flag: str, parse: Callable[[str], int], help_: str) -> Decorator:
    def month(_: click.Context, __: click.Parameter, written: str | None) -> int | None:
        try:
            return None if written is None else parse(written)
        except OpineryError as error:
            raise click.BadParameter(str(error)) from None

    return click.option(flag, metavar="WHEN", callback=month, help=help_)


def _names_option(kind: TermKindName) -> Decorator:
    return click.option(
        f"--{kind}",
        f"{kind}s",
        multiple=True,
        help=f"Count praise and complaints on this {kind}. Repeat it, or use commas, to count several as one.",
        callback=lambda _, __, given: list(dict.fromkeys(filter(None, map(plain_term, ",".join(given).split(","))))),
    )


@dataclass(frozen=True)
class Terms:
    resources: list[str]
    aspects: list[str]

    def __post_init__(self) -> None:
        if self.resources and self.aspects:
            raise click.UsageError("give --resource or --aspect, not both")

    @property
    def names(self) -> list[str]:
        return self.resources or self.aspects

    @property
    def kind(self) -> TermKindName:
        return "aspect" if self.aspects else "resource"


@dataclass(frozen=True)
class When:
    since: int | None
    until: int | None
    per: Per | None

    def __post_init__(self) -> None:
        if self.since and self.until and self.since > self.until:
            raise click.UsageError("--since is later than --until")

    @property
    def months(self) -> Months:
        return Months(self.since, self.until)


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


files = click.argument("files", metavar="FILE...", type=FILE, nargs=-1, required=True)
kind = click.argument("kind", type=click.Choice(KINDS))
format_ = click.option("--format", "format_", type=click.Choice(FORMATS), default="table", show_default=True)
by = click.option("--by", type=click.Choice(PHOTO_SCORES), default="quality", show_default=True)
region = click.option("--region", callback=_folded, help="Count only the comments that carry this region.")
min_comments = click.option(
    "--min-comments", type=click.IntRange(0), default=0, metavar="N", help="Only photos with N or more that count."
)
domain = click.option("--domain", callback=_folded, help="Only this kind of product.")
terms = _group("terms", Terms, _names_option("resource"), _names_option("aspect"))
when = _group(
    "when",
    When,
    _month_option("--since", first_month, "Only reviews from this year, quarter or month on: 2025, 2025-Q1, 2025-03."),
    _month_option("--until", last_month, "Only reviews up to the end of this year, quarter or month."),
    click.option("--per", type=click.Choice(PERS), help="Show each product's trend. -n then counts products."),
)
settings = _group(
    "settings",
    Settings,
    variable("--kafka", default=Settings.kafka, metavar="HOST:PORT"),
    variable("--redis", default=Settings.redis, metavar="URL"),
    variable("--prefix", default=Settings.prefix, help="Starts the names of topics and keys."),
    variable("--partitions", default=Settings.partitions, type=click.IntRange(1), help="For new topics."),
    # Variables only: as flags they would drown each command's help, and `ps` would show the passwords.
    click.option(
        "--help-security",
        is_flag=True,
        is_eager=True,
        expose_value=False,
        callback=_help_security,
        help="List the variables for TLS and logins, and exit.",
    ),
    make=Settings.from_environment,
)
model_folder = variable("--model", type=click.Path(file_okay=False, path_type=Path), help="A folder that `fit` wrote.")
tagger = variable("--tagger", metavar="PIPELINE", help="A spaCy pipeline to tag with, or builtin.")
model = _group(
    "choice",
    ModelChoice,
    model_folder,
    variable("--method", type=click.Choice(METHODS), help="Use the shipped model of this method."),
    tagger,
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
        help="Read a field from this column. With no NAME, leave the field out.",
    ),
    click.option(
        "--set",
        "constants",
        metavar="FIELD=VALUE",
        multiple=True,
        callback=_pairs,
        help="Give every row this value.",
    ),
    click.option("--dates", type=click.Choice(DATE_ORDERS), help="How to read 01/02/2024, if the file doesn't show."),
    click.option("--encoding", metavar="NAME", help="The file's encoding, if the guess is wrong."),
    click.option("--sheet", metavar="NAME", help="The sheet to read in an xlsx file."),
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
