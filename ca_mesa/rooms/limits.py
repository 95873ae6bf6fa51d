"""How much a room and a store hold, and the error for an act that a room refuses."""

MAX_ROOMS = 500  # of classes, in one store
MAX_SOLO_ROOMS = 2_000
MAX_WORLDS = 6
MAX_SEATS = 1_200  # in all the worlds of a room
MAX_NEIGHBOURS = 64
MAX_ROUNDS = 500
MAX_ROWS = 60_000  # seats x rounds
MAX_OTHER_ACTS = 10_000  # joins and the teacher's commands; MAX_ROWS bounds the moves
MAX_NICKNAME = 20  # characters
MAX_WORDING = 240


class RoomError(Exception):
    """Something that a room or its store refuses. The message can be shown to whoever asked."""
