"""The services that routes are given."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from parcferme.engine.loop import Runner
from parcferme.settings.schema import Settings
from parcferme.store.store import Store
from parcferme.web.batches import Batches
from parcferme.web.recent_canary import RecentCanary


@dataclass(frozen=True)
class Services:
    settings: Settings
    store: Store
    runner: Runner
    batches: Batches
    canary: RecentCanary


async def _services(request: Request) -> Services:
    services: Services = request.state.services
    return services


InjectedServices = Annotated[Services, Depends(_services)]
