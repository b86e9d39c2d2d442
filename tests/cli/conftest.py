import signal

import pytest

from tallytree import Client
from tallytree_runtime.ids import new_id
from tests.cli.in_process import InProcess
from tests.support.processes import Command
from tests.support.shop import make_database

# A shell's background job ignores Ctrl-C, and so would every command that it starts.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shop_file(tmp_path_factory):
    return make_database(tmp_path_factory.mktemp("data") / "shop.sqlite")


@pytest.fixture(scope="session")
def shared_up(tmp_path_factory, shop_file):
    """One `up` for most tests, and the home that it holds. The shop is its default source."""
    command = Command(tmp_path_factory.mktemp("up"))
    with command.up("--data", shop_file) as server:
        yield server, command.home


@pytest.fixture
def command(tmp_path, shared_up):
    """The command line of a new user of the shared `up`."""
    return InProcess(tmp_path, home=shared_up[1], user=new_id())


@pytest.fixture
def client(command, shared_up):
    """The same user, through the SDK."""
    with Client(shared_up[0].address, user=command.settings["user"]) as client:
        yield client


@pytest.fixture
def alone(tmp_path):
    """A command line with a new home, and no server."""
    return Command(tmp_path)
