"""The manual's examples, run as they stand."""

import doctest
import json
import re
import shlex
import subprocess
from pathlib import Path

import click
import jsonschema
from hypothesis import given
from hypothesis import strategies as st

from opinery.base.errors import BadEvent
from opinery.base.events import decode
from opinery_streams import cli
from opinery_streams.downloads import programs
from opinery_streams.downloads.cache import Download
from opinery_streams.schemas import documents
from tests.support.command import COMMAND, environment, opinery

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"


def test_the_python_page(deployment, monkeypatch):
    deployment.start_worker()
    for name, value in deployment.settings.as_environment().items():
        monkeypatch.setenv(name, value)
    failed, attempted = doctest.testfile(str(DOCS / "guides/python.md"), module_relative=False)
    assert (failed, attempted > 10) == (0, True)


def run_examples(page, deployment, programs_by_name):
    """Each shell example's output, and the output that the page shows under it, if any."""
    here = programs_by_name | {
        "redis-cli": str(Path(programs.redis_server(print)).with_name("redis-cli")),
        "127.0.0.1:19092": deployment.settings.kafka,
        "16379": str(deployment.stack.redis.port),
        " opinery": f" {deployment.prefix}",
    }
    alias = f'opinery() {{ {shlex.join(COMMAND)} "$@"; }}\n'
    env = environment(deployment.settings.as_environment())
    deployment.start_worker()
    deployment.settle()
    for example, shown in re.findall(r"```sh\n(.*?)```(?:\s*```text\n(.*?)```)?", (DOCS / page).read_text(), re.S):
        script = alias + re.sub("|".join(map(re.escape, here)), lambda match: here[match[0]], example)
        yield subprocess.check_output(["sh", "-ec", script], cwd=deployment.folder, env=env, text=True), shown
        deployment.settle()


def test_the_tutorial(deployment):
    kcat = programs.from_conda_forge(Download("kcat", "kcat", "set HTTPS_PROXY"), "install", "kafkacat", print)
    outputs = run_examples("tutorial.md", deployment, {"kcat": shlex.quote(str(kcat / "bin/kcat"))})
    printed, shown = zip(*(pair for pair in outputs if pair[1]), strict=True)
    assert printed == shown


def test_the_examples_with_stock_tools(deployment):
    # Kafka's two scripts only start these classes.
    java = shlex.join(
        map(str, [programs.java(print), "-cp", programs.kafka_jars(programs.java(print), print, "kafka-tools") / "*"])
    )
    scripts = {
        "kafka-console-producer.sh": f"{java} org.apache.kafka.tools.ConsoleProducer",
        "kafka-console-consumer.sh": f"{java} org.apache.kafka.tools.consumer.ConsoleConsumer",
    }
    printed = [output for output, _ in run_examples("guides/other-languages.md", deployment, scripts)]
    _, update, queried = printed
    update = json.loads(update.splitlines()[-1])
    jsonschema.validate(update, documents()["update.schema.json"])
    assert queried.split()[0] == update["photo"] == "dawn"
    assert float(queried.split()[1]) == update["quality"]


def test_the_readme_shows_real_output():
    sessions = "".join(re.findall(r"```console\n(.*?)```", (ROOT / "README.md").read_text(), re.S))
    examples = [example.split("\n", 1) for example in sessions.split("$ opinery ")[1:]]
    assert examples
    for arguments, shown in examples:
        assert opinery(*shlex.split(arguments)).stdout.strip() == shown.strip()


def test_the_manual_names_every_command_and_option():
    def names(command, path=()):
        yield from (param.opts[-1] for param in command.params if isinstance(param, click.Option))
        for name, inner in getattr(command, "commands", {}).items():
            yield " ".join([*path, name])
            yield from names(inner, (*path, name))

    manual = "".join(page.read_text() for page in DOCS.rglob("*.md"))
    assert {name for name in names(cli.opinery) if not re.search(rf"[`\[ ]{name}\b", manual)} == set()


def test_links_lead_to_a_page_and_a_heading():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    for page in ROOT / "README.md", *DOCS.rglob("*.md"):
        for path, anchor in re.findall(r"\]\((?!http|\d)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            assert not anchor or anchor in anchors(target), (page.name, path, anchor)


def test_the_published_schemas_are_current():
    assert {path.name: json.loads(path.read_text()) for path in (DOCS / "schemas").iterdir()} == documents()


values = st.sampled_from([None, True, 7, 1.5, "", "name", "x" * 513, [], {}])


@given(st.dictionaries(st.sampled_from(["id", "photo", "text", "author", "region", "other"]), values))
def test_the_comment_schema_accepts_what_a_worker_accepts(fields):
    message = {"photo": "p", "text": ""} | fields
    try:
        accepted = bool(decode("comments", json.dumps(message).encode(), default_id="1"))
    except BadEvent:
        accepted = False
    assert jsonschema.Draft7Validator(documents()["comment.schema.json"]).is_valid(message) == accepted
