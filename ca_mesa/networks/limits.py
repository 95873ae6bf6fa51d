"""The largest network that any model takes."""

MAX_NODES = 2_000_000
MAX_LINKS = 20_000_000  # one-way
