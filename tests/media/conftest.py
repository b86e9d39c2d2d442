import pytest

from tallytree import AsyncClient
from tallytree_runtime.ids import new_id
from tests.media.samples import MODEL_KEY
from tests.orchestrator.people import Person
from tests.support.hosting import hosted
from tests.support.meeting_apis import TOKEN, MeetingApis
from tests.support.scripted_model import ScriptedModel


@pytest.fixture(scope="package")
def apis():
    with MeetingApis() as apis:
        yield apis


@pytest.fixture(scope="package")
def shared_model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def model(shared_model):
    shared_model.reset()
    return shared_model


@pytest.fixture(scope="package")
def meeting_settings(apis):
    """A server must ignore these tokens, good as they are."""
    urls = {"meet_url": apis.meet_url, "teams_url": apis.graph_url}
    return urls | {"meet_token": TOKEN, "teams_token": TOKEN}


@pytest.fixture(scope="package")
async def server(tmp_path_factory, shared_model, meeting_settings):
    models = {"image_model": "painter", "vision_model": "seer", "model_api_key": MODEL_KEY}
    settings = shared_model.settings | models | meeting_settings
    async with hosted(tmp_path_factory.mktemp("home"), **settings) as server:
        yield server


@pytest.fixture(scope="package")
async def bare_server(tmp_path_factory, meeting_settings):
    """No model, and memory is down."""
    home = tmp_path_factory.mktemp("bare")
    async with hosted(home, "orchestrator", "graphstore", **meeting_settings) as server:
        yield server


@pytest.fixture
def ann(server):
    return Person(server, f"ann-{new_id()}")


@pytest.fixture
async def client(ann):
    async with AsyncClient(ann.server.address, user=ann.user) as client:
        yield client


@pytest.fixture
async def bare(bare_server):
    async with AsyncClient(bare_server.address, user=new_id()) as client:
        yield client
