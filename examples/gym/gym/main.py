import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI
from sqlalchemy import URL, create_engine
from sqlalchemy.orm import sessionmaker

from gym.models import Base
from gym.routers import favourites, members, workouts


def create_app(folder: Path | None = None) -> FastAPI:
    store = folder or Path(os.environ.get("GYM_STORE", "gym-store"))

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        store.mkdir(parents=True, exist_ok=True)
        engine = create_engine(URL.create("sqlite", database=str(store / "gym.db")))
        Base.metadata.create_all(engine)
        app.state.sessions = sessionmaker(engine)
        app.state.store, app.state.clients = store, {}
        yield
        for client in app.state.clients.values():
            await client.close()
        engine.dispose()

    app = FastAPI(title="Gym", lifespan=lifespan)
    for router in (members.router, workouts.router, favourites.router):
        app.include_router(router)
    return app
