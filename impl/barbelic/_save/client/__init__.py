"""The client: the whole save path behind one object.

`Client` checks who is signed in, and hands each call to one part:

    editing, opening    open a record as a draft, and carry out `edit`
    drafts              autosaves
    saving, preparing   turn a draft into a request, queue it, and wait for the reply
    journal             lists the records, from the snapshots, the receipts and the queue
    syncer, feed        send the queue and read the server's changes, in the background

`AsyncClient` runs the same calls on worker threads.
"""

from .async_client import AsyncClient
from .client import Client
from .server_choice import use_embedded_server, use_real_server

__all__ = ["AsyncClient", "Client", "use_embedded_server", "use_real_server"]
