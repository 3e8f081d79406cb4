"""Writes a command as one line of text, with lengths in inches, and parses such a line."""

import re
from collections.abc import Callable, Iterator
from typing import assert_never

from msgspec.structs import replace

from gnome_core.games.wars import commands
from gnome_core.games.wars.commands import Advance, Bout, FigureOrder, Orders, WarsCommand
from gnome_core.games.wars.state import Intent
from gnome_core.games.wars.table.geometry import Path, Point, hundredths
from gnome_core.refusal import malformed
from gnome_core.text.notation import bad_command, known_word, words
from gnome_core.text.phrases import counted, quoted

_FIRING = " [and fire at unit N]"
_FORMS = {
    "hold": "hold",
    "orders": "orders FIGURE [fire FIGURE] [to X,Y …] [then fire FIGURE]; …; gun to X,Y …",
    "fire": "fire at unit N",
    "advance": f"advance to X,Y, to objective N or to unit N{_FIRING}",
    "take": f"take cover{_FIRING}",
    "withdraw": f"withdraw{_FIRING}",
    "form": "form up",
    "assault": "assault unit N",
    "charge": "charge unit N",
    "canister": "canister at unit N with N crew",
    "shell": "shell X,Y",
    "declare": "declare hold, declare move, or declare charge unit N",
    "pair": "pair FIGURE v FIGURE [FIGURE]; …",
    "treat": "treat FIGURE [via X,Y …]",
    "done": "done",
    "deploy": "[unit N:] deploy [X,Y [in N ranks]]",
    "place": "[unit N:] place X,Y …[; gun X,Y]",
}
_SYNONYMS = {"move": "advance", "go": "advance", "shoot": "fire", "attack": "assault", "retreat": "withdraw"}
_AT_A_UNIT: dict[str, Callable[[int], WarsCommand]] = {
    "fire": commands.Fire,
    "assault": commands.Assault,
    "charge": commands.Charge,
}
_FILLERS = frozenset({"at", "and", "with", "crew", "on", "in"})
_NUMBER = re.compile(r"[0-9]{1,6}")


def notation(command: WarsCommand) -> str:
    named = command.unit if isinstance(command, commands.UnitCommand) else None
    return _plain(command) if named is None else f"unit {named}: {_plain(command)}"


def _plain(command: WarsCommand) -> str:
    match command:
        case commands.Hold():
            return "hold"
        case Orders(figures, gun_path):
            parts = [*map(_figure_text, figures), *([f"gun{_path_text('to', gun_path)}"] if gun_path else [])]
            return f"orders {'; '.join(parts)}".strip()
        case commands.Fire(target):
            return f"fire at unit {target}"
        case Advance(to, objective, toward, fire_at):
            goal = to or (f"unit {toward}" if objective is None else f"objective {objective}")
            return f"advance to {goal}{_firing_text(fire_at)}"
        case commands.TakeCover(fire_at):
            return f"take cover{_firing_text(fire_at)}"
        case commands.Withdraw(fire_at):
            return f"withdraw{_firing_text(fire_at)}"
        case commands.FormUp():
            return "form up"
        case commands.Assault(target):
            return f"assault unit {target}"
        case commands.Charge(target):
            return f"charge unit {target}"
        case commands.Canister(target, crew):
            return f"canister at unit {target} with {crew} crew"
        case commands.Shell(at):
            return f"shell {at}"
        case commands.Declare(intent, target):
            return f"declare {intent}" if target is None else f"declare {intent} unit {target}"
        case commands.Pair(bouts):
            return "pair " + "; ".join(f"{each.figure} v {' '.join(map(str, each.foes))}" for each in bouts)
        case commands.Treat(patient, path):
            return f"treat {patient}{_path_text('via', path)}"
        case commands.EndRounds():
            return "done"
        case commands.Deploy(at, ranks):
            depth = "" if ranks == commands.Deploy().ranks else f" in {counted(ranks, 'rank')}"
            return f"deploy {at}{depth}" if at else f"deploy{depth}"
        case commands.Place(positions, gun):
            return " ".join(["place", *map(str, positions)]) + (f"; gun {gun}" if gun else "")
        case _:
            assert_never(command)


def _firing_text(unit: int | None) -> str:
    return "" if unit is None else f" and fire at unit {unit}"


def _path_text(word: str, path: Path) -> str:
    return f" {word} {' '.join(map(str, path))}" if path else ""


def _figure_text(order: FigureOrder) -> str:
    shot, move = "" if order.target is None else f" fire {order.target}", _path_text("to", order.path)
    return f"{order.figure}{move} then{shot}" if order.late else f"{order.figure}{shot}{move}"


def group(command: WarsCommand) -> str:
    if isinstance(command, Advance | commands.TakeCover | commands.Withdraw | commands.FormUp):
        return "move" if isinstance(command, commands.FormUp) or command.fire_at is None else "move and fire"
    return _plain(command).split()[0]


def parse(text: str) -> WarsCommand:
    spaced = re.sub(r"[:()\[\]]", " ", text).replace(";", " ; ")
    tokens = [word for word in words(spaced) if word not in _FILLERS]
    if tokens[:1] != ["unit"] or len(tokens) < 3:
        return _command(tokens)
    command = _command(tokens[2:])
    if not isinstance(command, commands.UnitCommand):
        raise malformed(f"{quoted(tokens[2])} is not an order for a unit.")
    return replace(command, unit=_number(tokens[1]))


def _command(tokens: list[str]) -> WarsCommand:
    match tokens:
        case ["hold"]:
            return commands.Hold()
        case ["done"]:
            return commands.EndRounds()
        case ["form"] | ["form", "up"] | ["form", "close", "order"]:
            return commands.FormUp()
        case ["orders", *rest]:
            return _orders(rest)
        case ["advance" | "take" | "withdraw", *_]:
            return _manoeuvre(tokens)
        case ["fire" | "assault" | "charge" as verb, *rest]:
            return _AT_A_UNIT[verb](_unit(rest, verb))
        case ["canister", *rest, crew] if rest != ["unit"]:
            return commands.Canister(_unit(rest, "canister"), _number(crew))
        case ["shell", x, y]:
            return commands.Shell(*_path([x, y]))
        case ["declare", word, *rest]:
            intent = Intent(known_word(word, list(Intent), "something to declare"))
            return commands.Declare(intent, _unit(rest, "declare") if rest else None)
        case ["pair", *rest]:
            return commands.Pair(tuple(map(_bout, _parts(rest))))
        case ["treat", patient] | ["treat", patient, "via", _, *_]:
            return commands.Treat(_number(patient), _path(tokens[3:]))
        case ["deploy", *rest]:
            return _deploy(rest)
        case ["place", *points, ";", "gun", x, y] | ["place", *points, "gun", x, y]:
            return commands.Place(_path(points), *_path([x, y]))
        case ["place", *points] if "gun" not in points:
            return commands.Place(_path(points))
        case [verb, _, *_] if _NUMBER.fullmatch(verb):
            raise bad_command("orders", _FORMS)
        case [verb, *_]:
            raise bad_command(_SYNONYMS.get(verb, verb), _FORMS)
    raise bad_command(None, _FORMS)


def _manoeuvre(tokens: list[str]) -> WarsCommand:
    cut = tokens.index("fire") if "fire" in tokens else len(tokens)
    fire_at = _unit(tokens[cut + 1 :], tokens[0]) if cut < len(tokens) else None
    match [word for word in tokens[:cut] if word not in ("to", "toward", "towards")]:
        case ["withdraw"]:
            return commands.Withdraw(fire_at)
        case ["take", "cover"]:
            return commands.TakeCover(fire_at)
        case ["advance", "objective", number]:
            return Advance(objective=_number(number), fire_at=fire_at)
        case ["advance", "unit", number]:
            return Advance(toward=_number(number), fire_at=fire_at)
        case ["advance", x, y]:
            return Advance(_path([x, y])[0], fire_at=fire_at)
    raise bad_command(tokens[0], _FORMS)


def _deploy(tokens: list[str]) -> commands.Deploy:
    match tokens:
        case [*point, count, "rank" | "ranks"]:
            return replace(_deploy_at(point), ranks=_number(count))
    return _deploy_at(tokens)


def _deploy_at(tokens: list[str]) -> commands.Deploy:
    if len(tokens) not in (0, 2) or "unit" in tokens:
        raise bad_command("deploy", _FORMS)
    return commands.Deploy(_path(tokens)[0] if tokens else None)


def _orders(tokens: list[str]) -> Orders:
    parts = list(_parts(tokens))
    guns = [part[2:] for part in parts if part[:2] == ["gun", "to"]]
    if len(guns) > 1 or [] in guns:
        raise bad_command("orders", _FORMS)
    figures = tuple(_figure_order(part) for part in parts if part[:2] != ["gun", "to"])
    return Orders(figures, _path(guns[0]) if guns else ())


def _figure_order(tokens: list[str]) -> FigureOrder:
    figure, target, late = _number(tokens[0]), None, False
    match tokens[1:]:
        case ["fire", shot, "then", *move] | ["fire", shot, *move]:
            target = _number(shot)
        case [*move, "then", "fire", shot] | [*move, "fire", shot]:
            target, late = _number(shot), True
        case [*move, "then"]:
            late = True
        case move:
            pass
    if move and (move[0] != "to" or len(move) == 1 or {"to", "fire", "then"} & set(move[1:])):
        raise bad_command("orders", _FORMS)
    return FigureOrder(figure, _path(move[1:]), target, late)


def _bout(tokens: list[str]) -> Bout:
    if len(tokens) < 3 or tokens[1] not in ("v", "vs"):
        raise bad_command("pair", _FORMS)
    return Bout(_number(tokens[0]), tuple(map(_number, tokens[2:])))


def _parts(tokens: list[str]) -> Iterator[list[str]]:
    return (part.split() for part in " ".join(tokens).split(";") if part.strip())


def _unit(tokens: list[str], verb: str) -> int:
    match tokens:
        case ["unit", number] | [number]:
            return _number(number)
    raise bad_command(verb, _FORMS)


def _number(word: str) -> int:
    if not _NUMBER.fullmatch(word):
        raise malformed(f"Expected a number such as 3, found {quoted(word)}.")
    return int(word)


def _path(tokens: list[str]) -> Path:
    lengths = []
    for word in tokens:
        if (length := hundredths(word)) is None:
            raise malformed(f"Expected inches with at most two decimals, such as 12.5, found {quoted(word)}.")
        lengths.append(length)
    if len(lengths) % 2:
        raise malformed(f"A point is written X,Y, and {quoted(tokens[-1])} has no Y.")
    return tuple(map(Point, lengths[::2], lengths[1::2]))
