import pytest

from tests.support.command import sample
from tests.support.deployment import Deployment
from tests.support.web import ODD_NAME, served


@pytest.fixture(scope="module")
def site(stack, tmp_path_factory):
    """The sample and two awkward events, with a worker. A test that publishes more deletes it again."""
    with Deployment(stack, tmp_path_factory.mktemp("site")) as deployment:
        deployment.start_worker()
        comment = {"id": "odd", "photo": ODD_NAME, "author": "<i>", "text": "😀😀 <b>Lovely</b> light <img src=x>"}
        review = {
            "id": "odd",
            "domain": ODD_NAME,
            "product": ODD_NAME,
            "text": "😀😀 it eats ink",
            "time": "2025-01-01",
        }
        deployment.publish("comments", [*sample("comments"), comment])
        deployment.publish("reviews", [*sample("reviews"), review])
        with served(deployment.settings) as deployment.server:
            deployment.settle()
            yield deployment


@pytest.fixture
def server(site):
    return site.server
