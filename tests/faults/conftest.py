import pytest

from opinery_streams.local.stack import Stack
from tests.faults.rig import Rig


@pytest.fixture(scope="session")
def own_stack(tmp_path_factory):
    """These tests kill and empty the servers, so they share them with no others."""
    with Stack(tmp_path_factory.mktemp("faults")) as running:
        yield running


@pytest.fixture
def rig(own_stack, tmp_path):
    for service in own_stack.kafka, own_stack.redis:
        service.start()  # if a test failed while one was down
    with Rig(own_stack, tmp_path) as made:
        yield made
    print(made.logs())
