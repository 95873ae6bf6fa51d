"""All that a player or the projector is told while a game is on, as plain data."""

from typing import Any

from ca_mesa.rooms.restaurants import RESTAURANTS
from ca_mesa.rooms.room import Room
from ca_mesa.rooms.state import Player


def rules(room: Room) -> dict[str, Any]:
    """What everyone knows from the start."""
    game = room.game
    return {
        "code": room.code,
        "restaurants": RESTAURANTS[: game.n_objects],
        "n_high": game.n_high,
        "p_high": game.p_high,
        "p_low": game.p_low,
        "rounds": game.max_rounds,
    }


def player_view(room: Room, player: Player | None) -> dict[str, Any]:
    """One seat's screen. Others' acts appear only once their round has turned."""
    if player is None:
        return {"step": "join", "closed": room.why_closed()}
    if player.is_removed:
        return {"step": "removed"}
    if room.phase != "playing":
        return {"step": room.phase, "nickname": player.nickname}
    world, treatment, seat = room.worlds[player.world], room.game.worlds[player.world], player.seat
    move = world.moves.get(seat)
    view = {
        "step": "choose" if move is None else "stay" if move.stayed is None else "wait",
        "round": room.round,
        "paused": room.is_paused,
        "seconds": _seconds(room),
        "first": player.number % room.game.n_objects,  # so that no card is everyone's first
        "neighbours": world.degrees[seat],
        "wording": treatment.wording,
        "meals": player.meals,
        "results": world.results[seat].tolist(),
        "seen": world.seen[seat].tolist(),
        "just_seen": world.just_seen[seat].tolist(),
    }
    if treatment.chart:
        view["chart"] = world.totals
    if move:
        view |= {"choice": move.choice, "success": move.success, "stayed": move.stayed}
    elif world.rounds:
        last = world.rounds[-1]
        view["last"] = int(last.choices[seat]), bool(last.successes[seat]), bool(last.stays[seat])
    return view


def board_view(room: Room) -> dict[str, Any]:
    """The projector. It says nothing of choices, results, or who is in which world."""
    return {
        "phase": room.phase,
        "round": room.round,
        "paused": room.is_paused,
        "locked": room.is_locked,
        "revealed": room.is_revealed,
        "limit": room.seconds,
        "seconds": _seconds(room),
        "players": [(one.number, one.nickname, _standing(room, one)) for one in room.present],
    }


def _standing(room: Room, player: Player) -> str:
    if room.phase != "playing":
        return "here"
    return "awaited" if player in room.awaited else "away" if player.is_away else "done"


def _seconds(room: Room) -> float | None:
    seconds = room.seconds_left(room.now())
    return None if seconds is None else round(seconds, 1)
