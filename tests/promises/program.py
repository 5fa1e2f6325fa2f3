"""A user's program, which either version runs: `program.py FUNCTION`, with JSON arguments in and a JSON answer out."""

import inspect
import io
import json
import re
import runpy
import shlex
import sys
from contextlib import redirect_stdout

import msgspec

import opinery
import opinery_streams


def command(line):
    """What `opinery LINE` prints. A process for each command would take too long."""
    sys.argv = ["opinery", *shlex.split(line)]
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) as printed:
        try:
            runpy.run_module("opinery_streams", run_name="__main__")
        except SystemExit as end:
            assert not end.code, line
    printed.seek(0)
    return printed.read()


def commands(*lines):
    return [command(line) for line in lines]


def rows(*lines):
    return {line: [json.loads(row) for row in command(f"{line} --format jsonl").splitlines()] for line in lines}


def help_pages(path=""):
    pages = {path: command(f"{path} --help")}
    for name in re.findall(r"^  (\S+)", pages[path].partition("\nCommands:")[2], re.MULTILINE):
        pages |= help_pages(f"{path} {name}".strip())
    return pages


def python_names():
    """Each public name and method, with its parameters: a name, a kind and a default."""

    def parameters(thing):
        if isinstance(thing, type) and issubclass(thing, Exception):
            return []
        return [[p.name, p.kind.name, default(p.default)] for p in inspect.signature(thing).parameters.values()]

    def default(value):
        return "required" if value is inspect.Parameter.empty else repr(value)

    things = {f"{m.__name__}.{name}": getattr(m, name) for m in (opinery, opinery_streams) for name in m.__all__}
    for client in opinery_streams.Client, opinery_streams.AsyncClient:
        things |= {f"{client.__name__}.{name}": f for name, f in inspect.getmembers(client, callable) if name[0] != "_"}
    things["Settings.from_environment"] = opinery_streams.Settings.from_environment
    return {name: parameters(thing) for name, thing in things.items()}


def client_answers(photo, domain, resource):
    with opinery_streams.Client() as client:
        return {
            "photo": client.photo(photo),
            "top_photos": client.top_photos(n=1000, by="po", region="iceland", worst=True, min_comments=1),
            "domains": client.domains(),
            "top_resources": client.top_resources(domain, n=1000),
            "top_products": client.top_products(domain, resource, n=1000, since="2025", until="2026", per="year"),
            "show_photo": client.show_photo(photo, n=5),
            "show_resource": client.show_resource(domain, resource, n=5),
            "read_review": client.read_review("It uses a lot of ink."),
            "read_comment": client.read_comment("A stunning photo."),
            "status": client.status(),
        }


if __name__ == "__main__":
    print(msgspec.json.encode(globals()[sys.argv[1]](*json.load(sys.stdin))).decode())
