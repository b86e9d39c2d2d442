"""`up` and `serve`."""

import asyncio
import signal
from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated

import typer

from tallytree.addresses import port_of
from tallytree_cli.commands.options import bad_usage
from tallytree_cli.connecting.home_lock import HomeLock
from tallytree_cli.connecting.hosting import SERVICES, host_gateway, host_services
from tallytree_cli.display.terminal import say
from tallytree_cli.references import to_location
from tallytree_runtime.home import prepare_home
from tallytree_runtime.settings import Settings, load_settings

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

SharedData = Annotated[
    list[str] | None,
    typer.Option(
        "--data",
        metavar="PATH|URL",
        help="Data that every user may ask about. Repeat it; the first is the default.",
    ),
]
HttpPort = Annotated[
    int | None,
    typer.Option(metavar="N", help="The port of the console and the HTTP API: 5072; 0 picks one."),
]


class ServiceName(StrEnum):
    ORCHESTRATOR = "orchestrator"
    GRAPHSTORE = "graphstore"
    MEMORY = "memory"
    SQLGEN = "sqlgen"
    GATEWAY = "gateway"


def up(
    data: SharedData = None,
    port: Annotated[int, typer.Option(metavar="N", help="The gRPC port; 0 picks one.")] = 50051,
    http_port: HttpPort = None,
) -> None:
    """Serve the four services, the HTTP API and the web console, until Ctrl-C."""
    settings = _settings_with(data, http_port)
    lock = HomeLock(prepare_home(settings))
    with lock.held():
        asyncio.run(_serve_everything(settings, port, lock))


def serve(
    service: Annotated[ServiceName, typer.Argument(help="The service to run.")],
    data: SharedData = None,
    port: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="By default, that of its TALLYTREE_*_ADDRESS: 50051 to 50054. "
            "The gateway's is 5072.",
        ),
    ] = None,
    http_port: Annotated[
        int | None, typer.Option(metavar="N", help="For the gateway only: the same as --port.")
    ] = None,
) -> None:
    """Serve one service in its own process, until Ctrl-C."""
    if data and service != ServiceName.SQLGEN:
        raise bad_usage("Only sqlgen reads data: give --data to `serve sqlgen`.")
    if http_port is not None and (service != ServiceName.GATEWAY or port is not None):
        raise bad_usage("--http-port is only for `serve gateway`, in place of --port.")
    if service == ServiceName.GATEWAY and port is not None:
        http_port = port
    settings = _settings_with(data, http_port)
    ports = {
        name: port_of(getattr(settings, f"{name}_address"), f"TALLYTREE_{name.upper()}_ADDRESS")
        for name in SERVICES
    }
    if service == ServiceName.GATEWAY:
        asyncio.run(_serve_gateway(settings))
    else:
        asyncio.run(_serve_one(service.value, settings, ports[service] if port is None else port))


def _settings_with(data: Sequence[str] | None, http_port: int | None) -> Settings:
    return load_settings(data=tuple(map(to_location, data)) if data else None, http_port=http_port)


async def _serve_everything(settings: Settings, port: int, lock: HomeLock) -> None:
    stopping = _stop_on_signal()
    async with host_gateway(SERVICES, settings, port) as (address, url):
        with lock.announced(address):
            say(
                f"Tallytree is listening on {address}. Its data is in {settings.home}.\n"
                f"The console is at {settings.public_url or url}"
            )
            await stopping.wait()


async def _serve_gateway(settings: Settings) -> None:
    stopping = _stop_on_signal()
    async with host_gateway((), settings, 0) as (_, url):
        say(f"The gateway is listening on {url}")
        await stopping.wait()


async def _serve_one(name: str, settings: Settings, port: int) -> None:
    stopping = _stop_on_signal()
    async with host_services([name], settings, port, long_lived=True) as address:
        say(f"The {name} service is listening on {address}. Its data is in {settings.home}.")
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
