"""Sends the outbox to the server. `replies` decides what a reply means, without I/O."""
