import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from aiokafka import TopicPartition
from aiokafka.admin import RecordsToDelete

from opinery.analysis.analyzer import Analyzer
from opinery.base.errors import OpineryError
from opinery.model.folder import Model
from opinery.photos.ranking import PhotoScorer
from opinery.photos.totals import OpinionSums
from opinery_streams.kafka.models import propose, read_chosen
from opinery_streams.operations.deployment import settle_model
from opinery_streams.operations.rescore import confirm_rescore, plan_rescore, start_rescore
from opinery_streams.store.meta import stored_model
from opinery_streams.store.positions import Position, move, read_positions
from tests.support.command import opinery
from tests.support.deployment import wait_for
from tests.support.histories import untidy

QUICK_PAPER = Model.shipped("paper").with_settings(tagger="builtin")


def edited(base=None):
    base = base or Model.shipped()
    orientations = base.content("orientations.tsv") + b"great\t-1\n"
    return base.with_files({"orientations.tsv": orientations, "synonyms.txt": b"ink: black stuff, toner\n"})


def saved(model, folder):
    model.save(folder)
    return folder


def choose(deployment, model):
    """As a first worker would."""
    deployment.create_topics()
    deployment.run(lambda *services: settle_model(*services, lambda: model))


def chosen(deployment):
    return deployment.run(lambda cluster, _: read_chosen(cluster)).choice


def plan(deployment, wanted=None):
    return deployment.run(lambda *services: plan_rescore(*services, wanted, None))


def publish_history(deployment, comments=300):
    rng = random.Random(4)
    deployment.publish("reviews", untidy("reviews", rng, size=200))
    deployment.publish("comments", untidy("comments", rng, size=comments, ids=comments // 2))
    gone = {"id": "gone", "photo": "gone", "text": "Great shot"}
    deployment.publish("comments", [gone, {"id": "gone", "deleted": True}, {"hide_photo": "p3"}])


@contextmanager
def rankings_staying_readable(deployment):
    def watch():
        while not done.wait(0.005):
            photos = set(deployment.redis.zrange(f"{deployment.prefix}:photos:quality", 0, -1))
            assert photos and not photos & {"gone", "p3"}
            assert deployment.redis.zcard(f"{deployment.prefix}:resources:printer")

    done = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        watching = pool.submit(watch)
        try:
            yield
        finally:
            done.set()
        watching.result()


def test_it_ends_equal_to_analyze_with_each_new_model(deployment, tmp_path):
    choose(deployment, QUICK_PAPER)
    deployment.start_worker()
    publish_history(deployment)
    deployment.settle()
    with rankings_staying_readable(deployment):
        before = chosen(deployment)
        told = deployment.opinery("rescore", "--method", "default").stdout
        assert chosen(deployment) == before
        assert all(part in told for part in (before.digest, Model.shipped().digest, "model.json", " 503\n"))

        deployment.opinery("rescore", "--method", "default", "--execute")
        assert plan(deployment, Model.shipped()).records == 0
        deployment.assert_equals_batch()

        own = edited(QUICK_PAPER)
        deployment.opinery("rescore", "--model", saved(own, tmp_path / "own"), "--execute")
        deployment.assert_equals_batch(Analyzer(own))

    deployment.redis.delete(*deployment.redis.keys(f"{deployment.prefix}:*"))
    deployment.assert_equals_batch(Analyzer(own))


def test_it_survives_the_command_dying_after_kafka_and_a_worker_dying_half_way(deployment, tmp_path):
    def reading_again():
        positions = deployment.query(read_positions)
        comments = [each for name, each in positions.items() if ".comments:" in name]
        return 0 < sum(each.offset for each in comments) < sum(each.furthest for each in comments)

    choose(deployment, QUICK_PAPER)
    worker = deployment.start_worker()
    publish_history(deployment, comments=16_000)
    deployment.settle()
    own = edited()
    with rankings_staying_readable(deployment):
        deployment.run(lambda cluster, _: propose(cluster, own, 1))  # all that the command had done
        wait_for(reading_again)
        worker.kill()
        deployment.start_worker()
        deployment.opinery("rescore", "--model", saved(own, tmp_path / "own"), "--execute")
    assert chosen(deployment).generation == 1
    deployment.assert_equals_batch(Analyzer(own))


def test_a_quality_of_the_same_totals_is_derived_again_in_every_region(deployment):
    deployment.start_worker()
    deployment.publish("comments", [{"id": "1", "photo": "p", "region": "krakow", "text": "Great shot"}])
    deployment.settle()
    deployment.redis.zadd(f"{deployment.prefix}:photos:quality:krakow", {"p": -7})  # as another model had it
    deployment.opinery("rescore", "--execute")
    deployment.assert_equals_batch()


def test_totals_with_another_models_columns_still_give_a_quality(analyzer):
    rules = analyzer.comment_rules
    wanted = rules.quality(1, [5, 3, *[0] * (rules.read(["Nice"]).sums.shape[1] - 2)])
    for quality_sums in (), (0,) * 20:
        assert PhotoScorer(rules).row("p", OpinionSums(1, 1, 5, 3, quality_sums)).quality == round(wanted, 6)


@pytest.mark.parametrize("model", [Model.shipped("paper"), edited()], ids=["paper", "own"])
def test_with_no_flag_the_deployment_keeps_its_model_whatever_the_environment(deployment, model):
    choose(deployment, model)
    told = opinery("rescore", env=deployment.settings.as_environment() | {"OPINERY_METHOD": "default"}).stdout
    assert told.count(model.digest) == 2


def test_with_no_flag_an_earlier_shipped_model_gives_way_to_this_one_of_its_method(deployment, monkeypatch):
    earlier = edited(Model.shipped("paper"))
    with monkeypatch.context() as patch:
        patch.setattr(Model, "shipped", lambda method: earlier)
        choose(deployment, earlier)
    assert plan(deployment).new == Model.shipped("paper")


@pytest.mark.parametrize("rival_is_later", [False, True])
def test_of_two_at_once_only_one_succeeds(deployment, rival_is_later):
    async def rescore(cluster, store, mine):
        choice = await start_rescore(cluster, store, mine)
        if rival_is_later:
            await start_rescore(cluster, store, await plan_rescore(cluster, store, QUICK_PAPER, None))
        await confirm_rescore(cluster, store, mine, choice)

    choose(deployment, Model.shipped())
    mine = plan(deployment, edited())
    if not rival_is_later:
        rival = plan(deployment, QUICK_PAPER)
        deployment.run(lambda *services: start_rescore(*services, rival))
    with pytest.raises(OpineryError, match=f"another rescore has chosen model {QUICK_PAPER.digest}"):
        deployment.run(lambda *services: rescore(*services, mine))
    assert deployment.query(stored_model).endswith(QUICK_PAPER.digest)


def test_a_model_that_workers_could_not_use_is_never_recorded(deployment, tmp_path):
    deployment.create_topics()
    with pytest.raises(OpineryError, match="no model yet"):
        plan(deployment)
    choose(deployment, Model.shipped())
    for model, cause in [
        (Model.shipped().with_files({"weights.tsv": b"great heavy"}), "line 1 of the model's weights.tsv"),
        (Model.shipped().with_settings(tagger=str(tmp_path)), "workers may not have"),
    ]:
        done = deployment.opinery("rescore", "--model", saved(model, tmp_path / model.digest), "--execute", status=1)
        assert cause in done.stderr
    assert chosen(deployment).generation == 0


def test_it_refuses_once_records_have_expired(deployment):
    choose(deployment, Model.shipped())
    deployment.send("comments", [{"value": "{}", "partition": 1}] * 3)
    expired = {TopicPartition(deployment.settings.topic("comments"), 1): RecordsToDelete(2)}
    deployment.run(lambda cluster, _: cluster.admin.delete_records(expired))
    with pytest.raises(OpineryError, match=r"partition 1 of \S+comments has lost its first 2 offsets"):
        plan(deployment)


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        (lambda _: Position(5, 5, "an earlier topic"), "deleted and made again"),
        (lambda topic_id: Position(0, 0, topic_id, base=5), "deleted and made again"),
        (lambda topic_id: Position(5, 5, topic_id), "lost its last 5 offsets"),
    ],
)
def test_it_refuses_if_redis_counts_events_that_the_topic_lacks(deployment, position, cause):
    async def put(cluster, store):
        topic = await cluster.topic(deployment.settings.topic("reviews"))
        transaction = store.transaction()
        move(transaction, {f"{deployment.prefix}.reviews:0": (None, position(topic.id))})
        await transaction.commit()

    choose(deployment, Model.shipped())
    deployment.run(put)
    with pytest.raises(OpineryError, match=cause):
        plan(deployment)
