"""What a route may ask for, by annotating a parameter."""

from typing import Annotated

from fastapi import Depends, Request

from tallytree_gateway.backends import Services
from tallytree_runtime.settings import Settings


async def _settings(request: Request) -> Settings:
    settings: Settings = request.app.state.settings
    return settings


async def _caller(request: Request) -> Services:
    return Services(request.app.state.backends).named(request.app.state.settings.user)


Configuration = Annotated[Settings, Depends(_settings)]
Caller = Annotated[Services, Depends(_caller)]
