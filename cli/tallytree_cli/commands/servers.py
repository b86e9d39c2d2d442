"""`up` and `serve`."""

import asyncio
import signal
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from enum import StrEnum
from typing import Annotated

import typer

from tallytree.errors import InvalidArgument
from tallytree_cli.connecting.client import port_of
from tallytree_cli.connecting.home_lock import HomeLock
from tallytree_cli.connecting.hosting import SERVICES, host_services
from tallytree_cli.display.terminal import say
from tallytree_cli.references import to_location
from tallytree_runtime.home import prepare_home
from tallytree_runtime.settings import Settings, load_settings

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

SharedData = Annotated[
    list[str] | None,
    typer.Option(
        "--data",
        metavar="PATH",
        help="A database that every user may ask about. Repeat it; the first is the default.",
    ),
]


class ServiceName(StrEnum):
    ORCHESTRATOR = "orchestrator"
    GRAPHSTORE = "graphstore"
    MEMORY = "memory"
    SQLGEN = "sqlgen"


def up(
    data: SharedData = None,
    port: Annotated[int, typer.Option(metavar="N", help="The gRPC port; 0 picks one.")] = 50051,
) -> None:
    """Serve all four services on one port, until Ctrl-C."""
    settings = _settings_with(data)
    lock = HomeLock(prepare_home(settings))
    with lock.held():
        asyncio.run(_serve("Tallytree", SERVICES, settings, port, lock.announced))


def serve(
    service: Annotated[ServiceName, typer.Argument(help="The service to run.")],
    data: SharedData = None,
    port: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="By default, that of its TALLYTREE_*_ADDRESS: 50051 to 50054."
        ),
    ] = None,
) -> None:
    """Serve one service in its own process, until Ctrl-C."""
    if data and service != ServiceName.SQLGEN:
        raise InvalidArgument("BAD_USAGE", "Only sqlgen reads data: give --data to `serve sqlgen`.")
    settings = _settings_with(data)
    ports = {
        name: port_of(getattr(settings, f"{name}_address"), f"TALLYTREE_{name.upper()}_ADDRESS")
        for name in SERVICES
    }
    port = ports[service] if port is None else port
    asyncio.run(_serve(f"The {service} service", [service.value], settings, port, nullcontext))


def _settings_with(data: Sequence[str] | None) -> Settings:
    return load_settings(data=tuple(map(to_location, data)) if data else None)


async def _serve(
    title: str,
    names: Sequence[str],
    settings: Settings,
    port: int,
    announced: Callable[[str], AbstractContextManager[object]],
) -> None:
    stopping = _stop_on_signal()
    async with host_services(names, settings, port, long_lived=True) as address:
        with announced(address):
            say(f"{title} is listening on {address}. Its data is in {settings.home}.")
            await stopping.wait()


def _stop_on_signal() -> asyncio.Event:
    """The first signal asks for a graceful stop; a second one ends the process at once."""
    loop, stopping = asyncio.get_running_loop(), asyncio.Event()

    def stop() -> None:
        stopping.set()
        for number in _STOP_SIGNALS:
            loop.remove_signal_handler(number)
            signal.signal(number, signal.SIG_DFL)

    for number in _STOP_SIGNALS:
        loop.add_signal_handler(number, stop)
    return stopping
