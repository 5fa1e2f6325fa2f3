import pytest

from opinery.base.errors import OpineryError
from opinery.model.folder import Model
from opinery_streams import Client
from opinery_streams.operations.dead_letters import Replay
from tests.support.command import opinery
from tests.support.comments import comment


def test_a_program_can_list_dead_letters_replay_them_and_rescore(deployment):
    deployment.start_worker()
    deployment.publish("comments", [comment("good")])
    deployment.send("comments", [{"value": value, "partition": 0} for value in (b"first", b"second")])
    with Client(deployment.settings) as client:
        assert client.wait()
        assert [letter.value for letter in client.dead_letters()] == ["first", "second"]
        assert [letter.value for letter in client.dead_letters(1)] == ["first"]
        with pytest.raises(OpineryError, match="n must be 1 or more"):
            client.dead_letters(0)
        assert client.replay_dead_letters() == Replay(read=2, mended=0, lost=0)

        plan = client.plan_rescore(Model.shipped("paper"), tagger="builtin")
        assert (plan.records, client.status().method) == (3, "default")
        client.rescore(plan)
        status = client.status()
        assert (status.model, status.method, status.lag) == (plan.new.digest, "paper", 0)


def test_a_publisher_needs_no_secret_of_redis(deployment, tmp_path):
    missing = {"OPINERY_REDIS_PASSWORD_FILE": str(tmp_path / "missing")}
    opinery("hide", "a-photo", env=deployment.settings.as_environment() | missing)
    assert len(deployment.read("comments")) == 1
