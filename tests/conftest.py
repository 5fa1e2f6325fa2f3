import pytest
from hypothesis import HealthCheck, settings

from opinery.analysis.analyzer import Analyzer
from opinery.model.folder import METHODS, Model
from opinery_streams.downloads.pipeline import ensure_spacy_pipeline
from opinery_streams.local.stack import Stack
from tests.support.deployment import Deployment

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def stock_pipeline():
    ensure_spacy_pipeline("en_core_web_sm", print)


@pytest.fixture(scope="session", params=METHODS)
def analyzer(request, stock_pipeline):
    return Analyzer(Model.shipped(request.param))


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("stack")) as running:
        yield running


@pytest.fixture
def deployment(stack, tmp_path):
    with Deployment(stack, tmp_path) as made:
        yield made
