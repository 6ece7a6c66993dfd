"""The durable queue. `rules` and `choices` decide, without I/O; the rest reads and writes."""
