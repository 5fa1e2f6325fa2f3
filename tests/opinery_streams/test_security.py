import json
from contextlib import aclosing
from urllib.parse import quote

import pytest
import redis
from confluent_kafka import OFFSET_END, TopicPartition
from confluent_kafka.admin import AlterConfigOpType, ConfigEntry, ConfigResource
from hypothesis import given
from hypothesis import strategies as st

from opinery.base.errors import OpineryError
from opinery.base.events import KINDS
from opinery_streams import AsyncClient
from opinery_streams.base.settings import SECURITY, Settings, variable_of
from opinery_streams.cli.services import ask, run
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.subscribing import subscribe
from opinery_streams.local.deployment import start_worker
from opinery_streams.local.service import HOST, free_port
from opinery_streams.store.connection import Store
from tests.support.command import SAMPLE, opinery, rows, sample
from tests.support.deployment import Deployment, wait_for
from tests.support.secured import (
    MANUAL,
    PASSWORD,
    RedisWith,
    SecuredStack,
    done,
    manual_section,
    topic_settings,
)

NO_LOGIN = {"kafka_user": None, "kafka_password_file": None}
CERTIFICATE = NO_LOGIN | {"kafka": "SSL", "kafka_cert": "client.crt", "kafka_key": "client.key"}


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    with SecuredStack(tmp_path_factory.mktemp("secured")) as stack:
        stack.start()
        yield stack


@pytest.fixture
def bare(secured, tmp_path):
    with Deployment(secured, tmp_path) as deployment:
        yield deployment


@pytest.fixture(scope="module")
def idle(secured):
    """Topics and rights, but no worker. Its publisher may write only reviews."""
    with Deployment(secured, secured.folder) as deployment:
        secured.make_topics(deployment.prefix)
        secured.grant(deployment, without={("publisher", "comments")})
        yield deployment


def settings_of(deployment, user, changes):
    """Files and Kafka's listeners are given by name."""
    stack = deployment.stack
    files = {k: stack.file(v) for k, v in changes.items() if v and k.endswith(("_ca", "_cert", "_key", "_file"))}
    listeners = stack.kafka.addresses | {"PLAINTEXT": stack.kafka_address}
    address = {"kafka": listeners[changes.get("kafka", "SASL_SSL")]}
    return stack.settings(deployment, user, **changes | files | address)


def publish_one(settings, kind="reviews"):
    async def work():
        async with AsyncClient(settings) as client:
            return await client.publish(kind, {"id": "x", "deleted": True})

    return run(settings, work())


def assert_one_line(message, cause):
    assert cause in message
    assert "\n" not in message.strip()
    assert "hunter2" not in message


def last_words(settings):
    """Of a worker that must fail."""
    said = opinery("worker", env=settings.as_environment(), status=1).stderr
    assert "hunter2" not in said
    return said.splitlines()[-1]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"kafka_sasl": "scram-sha-256"},
        {"kafka_sasl": "PLAIN", "kafka_password_file": None, "kafka_password": PASSWORD},
        {"kafka": "SASL_PLAINTEXT", "kafka_tls": False, "kafka_ca": None},
        CERTIFICATE,
    ],
)
def test_each_way_into_kafka_with_rights_on_one_topic(idle, changes):
    assert publish_one(settings_of(idle, "publisher", changes)) == 1


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"kafka_password_file": "wrong-password"}, "refused the user name or password"),
        ({"kafka_password_file": "wrong-password", "kafka_sasl": "PLAIN"}, "refused the user name or password"),
        ({"kafka_password_file": "hunter2"}, "OPINERY_KAFKA_PASSWORD_FILE names: No such file"),
        ({"kafka_password_file": "not-utf-8"}, "is not UTF-8"),
        ({"kafka_ca": None}, "certificate that is not trusted"),
        ({"kafka_ca": "stranger-ca.pem"}, "certificate that is not trusted"),
        ({"kafka_ca": "password"}, "OPINERY_KAFKA_CA holds no certificate"),
        (CERTIFICATE | {"kafka": "MISNAMED"}, "not valid for 'localhost'"),
        (CERTIFICATE | {"kafka_key": "hunter2"}, "OPINERY_KAFKA_KEY names: No such file"),
        (CERTIFICATE | {"kafka_key": "encrypted.key"}, "is encrypted"),
        (CERTIFICATE | {"kafka_key": "stranger.pem"}, "its own key"),
        (CERTIFICATE | {"kafka_cert": "stranger.pem", "kafka_key": None}, "client certificate that it trusts"),
        (NO_LOGIN | {"kafka": "SSL"}, "client certificate that it trusts"),
        (NO_LOGIN, "a login (OPINERY_KAFKA_USER)"),
        (NO_LOGIN | {"kafka_ca": None}, "TLS (OPINERY_KAFKA_TLS=true)"),
        ({"kafka": "SASL_PLAINTEXT", "kafka_ca": None}, "no TLS (OPINERY_KAFKA_TLS=false)"),
        ({"kafka": "SASL_PLAINTEXT", "kafka_ca": None, "kafka_tls": False, "kafka_sasl": "PLAIN"}, "not offer PLAIN"),
        ({"kafka": "PLAINTEXT", "kafka_ca": None, "kafka_tls": False}, "takes no SASL login"),
    ],
)
def test_a_fault_on_the_way_into_kafka_is_named(idle, changes, cause):
    with pytest.raises(OpineryError) as raised:
        publish_one(settings_of(idle, "publisher", changes))
    assert_one_line(str(raised.value), cause)


@pytest.mark.parametrize(
    ("user", "cause"), [("publisher", r"TopicAuthorizationFailed.*\.comments"), ("reader", "write to no topic")]
)
def test_a_denied_topic_is_named(idle, user, cause):
    with pytest.raises(OpineryError, match=cause):
        publish_one(settings_of(idle, user, {}), "comments")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"redis_password_file": "wrong-password"}, "refused the user name or password"),
        ({"redis_password_file": None, "redis_user": None}, "refused the user name or password"),
        ({"redis_ca": None}, "certificate that is not trusted"),
        ({"redis_ca": "hunter2"}, "OPINERY_REDIS_CA names: No such file"),
        ({"redis": "rediss://localhost:{}"}, "not valid for 'localhost'"),
        ({"redis_cert": None, "redis_key": None}, "OPINERY_REDIS_CERT"),
        ({"redis": "redis://127.0.0.1:{}", "redis_ca": None, "redis_cert": None, "redis_key": None}, "rediss://"),
        ({"redis": "rediss://127.0.0.1:{}?password=a&hunter2=b"}, "percent-encode"),
        ({"prefix": "another"}, "grant this user the rights"),
    ],
)
def test_a_fault_on_the_way_into_redis_is_named(idle, changes, cause):
    url = changes.get("redis", "rediss://127.0.0.1:{}").format(idle.stack.redis_tls_port)
    with pytest.raises(OpineryError) as raised:
        ask(settings_of(idle, "reader", changes | {"redis": url}), Store.seconds)
    assert_one_line(str(raised.value), cause)


def test_a_reader_logs_in_by_url_and_can_not_write(idle):
    async def write(store):
        transaction = store.transaction()
        transaction.write("DEL", store.keys.domains)
        await transaction.commit()

    url = f"rediss://reader:{quote(PASSWORD, safe='')}@{HOST}:{idle.stack.redis_tls_port}/1"
    settings = settings_of(idle, None, NO_LOGIN | {"redis": url, "redis_password_file": None})
    assert ask(settings, Store.seconds) > 0
    with pytest.raises(OpineryError, match="grant this user the rights"):
        ask(settings, write)


def test_a_deployment_runs_with_the_manuals_rights_and_erases_by_its_steps(secured, bare):
    secured.make_topics(bare.prefix)
    secured.grant(bare)
    worker, publisher, reader = (secured.settings(bare, user) for user in ("worker", "publisher", "reader"))
    bare.workers.append(bare.enter_context(start_worker(worker, log=bare.folder / "worker-0.log")))
    for kind in KINDS:
        opinery("publish", kind, SAMPLE / f"{kind}.jsonl", env=publisher.as_environment())
        bare.history[kind] += sample(kind)
    theirs = {"id": "c", "photo": "p", "author": "Erasmus", "text": "A lovely shot of Erasmus's house"}
    orders = [{"hide_photo": "q"}, {"show_photo": "q"}]
    bare.publish("comments", [theirs, theirs | {"text": "Erasmus again"}, *orders], partitioner="murmur2")
    bare.send("comments", [{"key": "bad", "value": json.dumps({"text": "Erasmus"})}], partitioner="murmur2")
    bare.assert_equals_batch()

    status = rows("status", "--wait", env=reader.as_environment())[0]
    assert (status["warnings"], status["dead_letters"]) == ([], 1)
    for question in ["photos"], ["resources"], ["products", "--resource", "ink"]:
        assert rows("top", *question, env=reader.as_environment())

    async def first_updates():
        async with Cluster(reader) as cluster, aclosing(await subscribe(cluster, from_start=True)) as updates:
            return await anext(updates)

    assert run(reader, first_updates())
    opinery("dead-letters", "replay", env=worker.as_environment())
    erase(secured, bare)
    bare.history["comments"].append({"id": "c", "deleted": True})
    opinery("rescore", "--execute", env=worker.as_environment())
    bare.redis.delete(*bare.redis.keys(f"{bare.prefix}:*"))
    bare.assert_equals_batch()
    assert bare.read("dead-letters") == []
    assert bare.workers[0].stop() == 0
    assert "hunter2" not in bare.logs() + json.dumps(status)
    assert all(entry["username"] != "worker" for entry in bare.redis.acl_log())


def erase(secured, deployment):
    def configure(operation, settings):
        entries = [ConfigEntry(name, value, incremental_operation=operation) for name, value in settings.items()]
        topic = ConfigResource("topic", deployment.settings.topic("comments"), incremental_configs=entries)
        done(secured.admin.incremental_alter_configs([topic]))

    def holds_text(topic):
        return any(b"Erasmus" in message.value() for message in deployment.read(topic))

    def is_gone_after_deleting_again():
        deployment.opinery("delete", "comments", "c", "bad")
        return not holds_text("comments")

    deployment.opinery("delete", "comments", "--author", "Erasmus")
    deployment.opinery("delete", "comments", "bad")
    deployment.settle()
    assert holds_text("comments")
    assert holds_text("dead-letters")
    compact, restore = map(topic_settings, manual_section("If every message is keyed by its id").split("\n4. "))
    configure(AlterConfigOpType.SET, compact)
    wait_for(is_gone_after_deleting_again)
    configure(AlterConfigOpType.DELETE, compact)
    configure(AlterConfigOpType.SET, restore)
    done(secured.admin.delete_records([TopicPartition(deployment.settings.topic("dead-letters"), 0, OFFSET_END)]))


def test_a_worker_with_a_wrong_password_ends_with_one_line(idle):
    settings = settings_of(idle, "worker", {"kafka_password_file": "wrong-password"})
    assert_one_line(opinery("worker", env=settings.as_environment(), status=1).stderr, "user name or password")


def test_a_worker_that_may_not_make_its_topics_says_so(secured, bare):
    secured.grant(bare)
    assert "ask an administrator" in last_words(secured.settings(bare, "worker"))


@pytest.mark.timeout(60)
@pytest.mark.parametrize("denied", ["dead-letters", "comments", "workers"])
def test_a_worker_that_lacks_a_right_names_it(secured, bare, denied):
    secured.make_topics(bare.prefix)
    secured.grant(bare, without={("worker", denied)})
    assert f"{bare.prefix}.{denied}" in last_words(secured.settings(bare, "worker"))


@pytest.mark.parametrize(
    ("arguments", "format_", "cause"),
    [
        (["--maxmemory-policy", "allkeys-lru"], 1, "maxmemory-policy is allkeys-lru"),
        (["--cluster-enabled", "yes", "--cluster-port", "{}"], None, "Redis Cluster is not supported"),
        ([], 99, "has format 99"),
    ],
)
def test_a_worker_refuses_an_unfit_redis(idle, tmp_path, arguments, format_, cause):
    server = RedisWith(tmp_path / "redis", *(word.format(free_port()) for word in arguments))
    server.start()
    try:
        url = f"redis://{HOST}:{server.port}"
        if format_:
            redis.Redis.from_url(url).hset(f"{idle.prefix}:_meta", "format", format_)
        assert cause in last_words(Settings(idle.settings.kafka, url, idle.prefix))
    finally:
        server.kill()


@given(st.text("/@?#:%[]&= \nü1"), st.sampled_from(["redis://:{}@h:1/0", "rediss://u:{}@h", "redis://h?password={}"]))
def test_no_password_in_a_url_is_shown(odd, url):
    try:
        settings = Settings(redis=url.format(f"777{odd}777"), redis_password="777")
        shown = f"{settings!r} {settings.redis_address} {Store(settings).redis.get_connection_kwargs()['host']}"
    except OpineryError as error:
        shown = str(error)
    assert "777" not in shown


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"kafka_password": "hunter2"}, "needs OPINERY_KAFKA_USER"),
        ({"kafka_user": "u"}, "needs a password"),
        ({"kafka_user": "u", "kafka_password": "hunter2", "kafka_sasl": "GSSAPI"}, "one of SCRAM-SHA-512"),
        ({"redis_password": "hunter2", "redis_password_file": "f"}, "not both"),
        ({"kafka_tls": "perhaps"}, "true or false"),
        ({"kafka_tls": "false", "kafka_ca": "f"}, "need TLS"),
        ({"redis_ca": "f"}, "rediss://"),
        ({"partitions": "0"}, "1 or more"),
    ],
)
def test_settings_that_can_not_work_are_refused(monkeypatch, variables, cause):
    for name, value in variables.items():
        monkeypatch.setenv(variable_of(name), value)
    with pytest.raises(OpineryError) as raised:
        Settings.from_environment()
    assert_one_line(str(raised.value), cause)


def test_settings_survive_the_environment(monkeypatch):
    settings = Settings(partitions=2, kafka_user="u", kafka_password=PASSWORD, kafka_tls=False)
    for name, value in settings.as_environment().items():
        monkeypatch.setenv(name, value)
    assert Settings.from_environment() == settings
    assert Settings.from_environment(prefix="p").prefix == "p"


def test_help_lists_the_variables_and_none_of_their_values():
    env = {"OPINERY_REDIS": "redis://:hunter2@127.0.0.1:1", "OPINERY_REDIS_PASSWORD": "hunter2"}
    short, long = (opinery("publish", flag, env=env).stdout for flag in ("--help", "--help-security"))
    assert "hunter2" not in short + long
    assert "PASSWORD" not in short
    assert all(variable_of(name) in long and f"`{variable_of(name)}`" in MANUAL for name in SECURITY)


def test_up_refuses_a_password_that_it_would_not_ask_for(tmp_path):
    refused = opinery("up", "--data-dir", tmp_path, env={"OPINERY_REDIS_PASSWORD": "hunter2"}, status=1)
    assert_one_line(refused.stderr, "unset OPINERY_REDIS_PASSWORD")
