"""The save path: client, dispatch, outbox, prepare, codec, with transport and server beside."""
