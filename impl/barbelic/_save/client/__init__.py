"""The save controller: one object over the outbox, the dispatcher, drafts and snapshots."""

from .async_client import AsyncClient
from .client import Client
from .server_choice import use_embedded_server, use_real_server

__all__ = ["AsyncClient", "Client", "use_embedded_server", "use_real_server"]
