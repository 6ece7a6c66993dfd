"""The save controller: one object over the outbox, the dispatcher, drafts and snapshots."""
