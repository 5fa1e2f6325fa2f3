"""What 0.1.0 stored opens whole, and programs that follow its manual keep working.

Names, shapes and stored data are held fixed here. What the analysis finds is free to improve.
"""

import doctest
import json
import re
import sys

import jsonschema
import pytest
from confluent_kafka.admin import AdminClient

import opinery
from opinery_streams import Client
from tests.promises.upgrade import PHOTO, RANKINGS, Upgrade, answers, fetch, free_ports, wait_for
from tests.promises.versions import (
    ROOT,
    Version,
    install_release,
    quoted,
    released_file,
    released_section,
    section,
    table_rows,
)

WORKED_OUT = {"score", "rank", "quality", "version"}  # from the stored totals, by today's rules


@pytest.fixture(scope="module")
def release_python(tmp_path_factory):
    return install_release(tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="module")
def upgrade(release_python, tmp_path_factory):
    with Upgrade(release_python, tmp_path_factory.mktemp("upgrade")) as made:
        made.fill_with_the_release()
        made.open_with_todays_code()
        yield made


@pytest.fixture
def versions(release_python, tmp_path):
    return Version(release_python, tmp_path, isolated=True), Version(sys.executable, tmp_path)


@pytest.fixture
def as_a_worker(upgrade, monkeypatch):
    for name, value in upgrade.login("worker").items():
        monkeypatch.setenv(name, value)


def shape(value, path=""):
    """The path of every field in some JSON, and the type of each value."""
    if isinstance(value, dict):
        return {path}.union(*(shape(inner, f"{path}.{name}") for name, inner in value.items()))
    if isinstance(value, list):
        return {path}.union(*(shape(inner, f"{path}[]") for inner in value))
    return {path} if value is None else {path, f"{path}: {'number' if type(value) in (int, float) else type(value)}"}


def counted(rows, like):
    fields = [name for name in like[0] if name not in WORKED_OUT]
    return sorted([row[name] for name in fields] for row in rows)


def photos(rankings):
    return {row["photo"] for row in rankings["top photos --all"]}


@pytest.mark.parametrize("moment", ["before_a_worker", "with_a_worker"])
def test_all_that_was_stored_is_still_there(upgrade, moment):
    old, new = upgrade.released, getattr(upgrade, moment)
    assert photos(old.rows) >= {"moved", "ninth", "unnamed", "anns", "shop-m1", "shop-m2"}
    assert not photos(old.rows) & {"9", "private", "shop-m3"}
    assert len(old.rows["dead-letters list"]) == 2

    for question in *RANKINGS, "dead-letters list":
        assert counted(new.rows[question], old.rows[question]) == counted(old.rows[question], old.rows[question])
    for name in "model", "method", "dead_letters", "lag":
        assert new.client["status"][name] == old.client["status"][name]
    assert new.client["domains"] == old.client["domains"]
    for topic, messages in old.topics.items():
        assert messages
        assert messages <= new.topics[topic]


def test_redis_keys_hold_what_they_held(upgrade):
    old, new = upgrade.released.keys, upgrade.with_a_worker.keys
    assert upgrade.before_a_worker.keys == old
    assert new.keys() == old.keys()
    for key, held in old.items():
        if key.startswith("opinery:photo:"):
            assert held.keys() <= new[key].keys()
            assert counted([new[key]], [held]) == counted([held], [held])
        elif key.startswith(("opinery:photos:quality", "opinery:resources:")):
            assert new[key].keys() == held.keys()
        else:
            assert new[key] == held


@pytest.mark.usefixtures("as_a_worker")
def test_the_edited_model_is_still_in_use(upgrade):
    text, folder = "A stunning photo.", upgrade.folder / "model"
    with Client() as client:
        assert client.read_comment(text) == opinery.read_comment(text, model=folder)
    assert opinery.read_comment(text, model=folder).po < 0 < opinery.read_comment(text).po

    upgrade.owner.ask("commands", "fit copied --model model", "fit shipped")
    own, copied, shipped = (
        {path.name: path.read_bytes() for path in (upgrade.folder / name).iterdir()}
        for name in ("model", "copied", "shipped")
    )
    formats = [json.loads(files.pop("model.json"))["format"] for files in (own, copied, shipped)]
    assert formats == [1, 2, 2]
    assert copied == shipped | own


def test_old_events_can_be_changed_and_a_rescore_equals_analyze(upgrade):
    upgrade.send("reviews", {"id": "r004", "domain": "printer", "product": "Again", "text": "It uses a lot of ink."})
    upgrade.send("comments", {"id": "c002", "photo": "moved-again", "text": "Stunning grading!"})
    upgrade.send("comments", {"id": "h3", "photo": "private", "text": "Lovely."})
    upgrade.send_mapped("m1", "shop-moved", "Blurry.")
    upgrade.send_mapped("m2", None)
    upgrade.history["reviews"].append({"id": "r002", "deleted": True})
    upgrade.history["comments"] += [{"id": id_, "deleted": True} for id_ in ("9", upgrade.unnamed_id)]
    upgrade.history["comments"] += [{"show_photo": "9"}, {"id": "by-ann", "deleted": True}]
    deletions = "reviews r002", f"comments 9 {upgrade.unnamed_id}", "comments --author ann"
    upgrade.settle(upgrade.worker, "unhide 9", *(f"delete {what}" for what in deletions))

    changed = upgrade.reader.ask("rows", *RANKINGS)
    gone = {"moved", "ninth", "unnamed", "anns", "shop-m1", "shop-m2"}
    assert photos(changed) == photos(upgrade.released.rows) - gone | {"moved-again", "9", "shop-moved"}
    products = {row["product"] for rows in changed.values() for row in rows if "product" in row}
    assert products & {"Edited", "Again"} == {"Again"}

    upgrade.worker.ask("commands", "dead-letters replay", "rescore --execute")
    upgrade.write_history()
    rescored = upgrade.reader.ask("rows", *RANKINGS, "dead-letters list")
    analysed = upgrade.owner.ask("rows", *(f"{question} --model model" for question in RANKINGS.values()))
    for ranking, wanted in zip(RANKINGS, analysed.values(), strict=True):
        assert wanted
        assert rescored[ranking] == [pytest.approx(row, abs=1e-6) for row in wanted]
    assert {letter["key"] for letter in rescored["dead-letters list"]} >= {"no-photo", "no-object"}


def test_answers_keep_their_fields(upgrade):
    old, new = upgrade.released, upgrade.with_a_worker
    assert shape(old.rows) - shape(new.rows) == set()
    assert shape(old.client) - shape(new.client) == set()
    assert shape(upgrade.released_api) - shape(upgrade.todays_api) == set()


def test_commands_on_files_keep_their_fields(versions, tmp_path):
    for kind in "reviews", "comments":
        (tmp_path / kind).write_text(released_file(f"streams/opinery_streams/sample/{kind}.jsonl"))
    (tmp_path / "terms").write_text("ink\n")
    rated = sorted({json.loads(line)["photo"] for line in (tmp_path / "comments").read_text().splitlines()})
    (tmp_path / "ratings").write_text("photo,rating\n" + "".join(f"{photo},{len(photo)}\n" for photo in rated))
    questions = [
        "evaluate reviews reviews --terms terms --seeds paper --tagger builtin",
        "evaluate comments comments --ratings ratings --method default",
        *("analyze reviews reviews --each", "analyze comments comments --each"),
        *("explain review 'It uses a lot of ink.'", "explain comment 'A stunning photo.'"),
    ]
    old, new = (shape(version.ask("rows", *questions)) for version in versions)
    assert old - new == set()


def test_commands_keep_their_options_choices_and_variables(versions):
    def offered(version):
        found = set()
        for command, page in version.ask("help_pages").items():
            options = page.partition("\nOptions:")[2].partition("\nCommands:")[0]
            found |= {(command, name) for name in re.findall(r"OPINERY_\w+", options)}
            for names, value in re.findall(r"^  (-[\w-]+(?:, -[\w-]+)*)(?: (\S+))?", options, re.MULTILINE):
                takes = value.strip("[]").split("|") if "|" in value else ["a value" if value else "nothing"]
                found |= {(command, name, each) for name in names.split(", ") for each in takes}
        pages = "".join(version.ask("commands", "worker --help-security"))
        return found | {("worker", name) for name in re.findall(r"OPINERY_\w+", pages)}

    old, new = map(offered, versions)
    assert old - new == set()
    manual = "".join(released_file(f"docs/{page}.md") for page in ("commands", "files", "operations", "security"))
    documented = set(re.findall(r"`(--[a-z][a-z-]+)", manual)) | set(re.findall(r"OPINERY_\w+[A-Z]\b", manual))
    assert documented - {entry[1] for entry in new} == set()


def test_python_names_take_the_same_arguments(versions):
    old, new = (version.ask("python_names") for version in versions)
    assert old.keys() - new.keys() == set()
    for name, before in old.items():
        placed = [parameter[:2] for parameter in before if parameter[1] != "KEYWORD_ONLY"]
        assert [parameter[:2] for parameter in new[name][: len(placed)]] == placed, name
        defaults, defaults_now = ({each[0]: each[2] for each in parameters} for parameters in (before, new[name]))
        assert defaults.keys() <= defaults_now.keys(), name
        if name.rpartition(".")[2].islower():  # a function; rows may gain fields
            assert defaults.items() <= defaults_now.items(), name
            assert all(default != "required" for each, default in defaults_now.items() if each not in defaults), name
    for error in opinery.BadEvent, opinery.NotFound, opinery.ServiceError:
        assert issubclass(error, opinery.OpineryError)


@pytest.mark.usefixtures("as_a_worker")
def test_the_python_examples_run():
    examples, names = doctest.DocTestParser().get_examples(released_file("docs/python.md")), {}
    for example in examples:
        exec(example.source, names)
    with Client() as client:
        assert client.wait(120)
        assert client.photo("dawn").comments == 1
        client.delete("comments", "c1")
        assert client.wait(120)


def test_todays_messages_are_as_the_manual_says(upgrade):
    review = {"id": "new", "domain": "kettle", "text": "It uses a lot of electricity."}
    upgrade.send("reviews", review)
    upgrade.send("comments", {"id": "new", "photo": "brief", "text": "Lovely light."})
    upgrade.settle(upgrade.reader)
    for kind in "reviews", "comments":
        upgrade.produce(f"opinery.{kind}", "new", None)
        upgrade.history[kind].append({"id": "new", "deleted": True})
    upgrade.produce("opinery.comments", "bad", {"id": "bad"})
    upgrade.settle(upgrade.reader)
    old, now = upgrade.released.topics, upgrade.messages()

    schema = jsonschema.Draft7Validator(json.loads(released_file("docs/schemas/update.schema.json")))
    updates = [(key.decode(), json.loads(value)) for key, value, _ in now["opinery.scores"] - old["opinery.scores"]]
    for key, update in updates:
        schema.validate(update)
        assert key == f"{update['type']}:{update.get('photo') or update['domain']}"
    assert {(key, update.get("deleted", False)) for key, update in updates} >= {
        *(("photo:brief", False), ("photo:brief", True), ("resources:kettle", False))
    }
    (headers,) = {headers for key, _, headers in now["opinery.dead-letters"] if key == b"bad"}
    assert dict(headers).keys() >= {name for _, _, each in old["opinery.dead-letters"] for name, _ in each}
    admin = AdminClient(upgrade.kafka)
    assert admin.describe_consumer_groups(["opinery.workers"])["opinery.workers"].result().members


def test_probes_metrics_and_server_sent_events(upgrade):
    port = upgrade.monitor_port
    for cells in table_rows(released_section("operations.md", "Probes")):
        wait_for(lambda cells=cells: answers(port, quoted(cells[0])[0]))
    assert answers(upgrade.http_port, "/")
    assert answers(upgrade.http_port, "/api/openapi.json")

    awaited = {quoted(cells[0])[0] for cells in table_rows(released_section("dashboard.md", "Server-sent events"))}
    with fetch(upgrade.http_port, "/api/events") as stream:
        while awaited:
            event = next(stream).decode().removeprefix("event:").strip()
            if event == "pulse":
                pulse = json.loads(stream.readline().decode().removeprefix("data:"))
                assert pulse.keys() >= {"status", "per_second", "problem"}
                upgrade.send("comments", {"id": "passing", "photo": "passing", "text": "Lovely light."})
            awaited.discard(event)
    upgrade.send("comments", {"id": "passing", "deleted": True})
    upgrade.settle(upgrade.reader)

    def exported():
        with fetch(port, "/metrics") as page:
            samples = re.findall(r"^(opinery_\w+?)(?:_sum)?(?:\{(.*)\})? ", page.read().decode(), re.MULTILINE)
        return {(name, frozenset(re.findall(r'(\w+)="', labels))) for name, labels in samples}

    metrics = table_rows(released_section("operations.md", "Metrics"))
    wanted = {(quoted(name)[0], frozenset(quoted(labels))) for name, labels, _ in metrics}
    wait_for(lambda: {name for name, _ in wanted} <= {name for name, _ in exported()})
    assert wanted - exported() == set()


@pytest.mark.parametrize("variable", ["OPINERY_HTTP_TOKEN", "OPINERY_HTTP_TOKEN_FILE"])
def test_a_token_still_guards_the_api(upgrade, variable):
    token, (port,) = "a-long-enough-token", free_ports(1)
    (upgrade.folder / token).write_text(token)
    with Version(sys.executable, upgrade.folder, upgrade.variables | {variable: token}).running(
        "serve", "--port", port
    ):
        wait_for(lambda: answers(port, "/api/domains", Authorization=f"Bearer {token}"))
        assert not answers(port, "/api/domains")


def test_watch_prints_the_old_updates(upgrade):
    with upgrade.reader.running("watch", "--from-start", "--format", "jsonl") as said:
        printed = wait_for(lambda: [json.loads(line) for line in said().split("\n")[:-1] if PHOTO in line])
    stored = [json.loads(value) for key, value, _ in upgrade.released.topics["opinery.scores"] if PHOTO in key.decode()]
    assert shape(stored) - shape(printed) == set()


def test_the_released_rights_and_topics_are_enough():
    """The tests of security run a deployment with no more than today's page grants."""

    def needs(page):
        acls = [map(quoted, row) for row in table_rows(section(page, "Kafka's ACLs")) if len(row) == 4]
        kafka = {
            (user, kind, name, right) for (user,), (kind,), names, rights in acls for name in names for right in rights
        }
        redis = {
            (user, right)
            for user, rights in re.findall(r"^ACL SETUSER (\w+) (.*)", page, re.M)
            for right in rights.split()
        }
        topics = {name for row in table_rows(section(page, "Topics")) for name in quoted(row[0])}
        assert kafka and redis and topics
        return kafka | redis | topics

    assert needs((ROOT / "docs/security.md").read_text()) - needs(released_file("docs/security.md")) == set()
