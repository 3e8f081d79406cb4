"""What must hold for every game.

Each check takes one whole match. It returns the number of cases that it found to examine, which may be none:
a game without dice has no chance labels.
"""

import re
from collections.abc import Callable
from typing import Any, get_args

from gnome_core.audit.verifier import verify
from gnome_core.chance import Dice, SeededChance
from gnome_core.creation import new_match
from gnome_core.engine.position import first_position
from gnome_core.engine.referee import advance
from gnome_core.engine.terms import read_terms
from gnome_core.game import AnyGame, is_cooperative
from gnome_core.games import find_game
from gnome_core.log.canonical import canon, codec_for
from gnome_core.log.hashes import seed_from_text
from gnome_core.log.lifecycle import ShownSharedEvent
from gnome_core.match import Match, load
from gnome_core.options.toml import read_toml
from gnome_core.refusal import Refusal
from gnome_core.testing import leaks
from gnome_core.testing.immutability import check_immutable
from gnome_core.testing.samples import Sample, play_defaults, require, some
from gnome_core.text.rulebook import rules_in
from gnome_core.values import Command, Seat


def values_are_immutable(sample: Sample) -> int:
    check_immutable(sample.last.header.options, "options")
    check_immutable(sample.last.entries(), "entries")
    for match in (moments := [sample.last.at(0), *some(sample.moments, 10), sample.last]):
        check_immutable(match.state, "state")
        check_immutable(tuple(match.choices), "choices")
        for viewer in sample.viewers:
            check_immutable(match.view(viewer), "view")
    return len(moments)


def the_outcome_is_sound(sample: Sample) -> int:
    last = sample.last
    if (outcome := last.outcome) is None:
        raise AssertionError(f"At entry {last.seq} nobody is prompted, but there is no outcome.")
    ranks, seats = outcome.ranks, last.header.seats
    require(len(ranks) == len(outcome.scores) == seats, f"{outcome} needs a rank and a score for each seat.")
    expected = tuple(1 + len([other for other in ranks if other < rank]) for rank in ranks)
    require(ranks == expected, f"The ranks are {ranks}, and should be {expected}.")
    require(all(ranks[seat] == 1 for seat in outcome.winners), f"{outcome} has a winner who is not first.")
    require(sample.game.prompt(last.state) is None, "The game has an outcome, but still prompts a seat.")
    require(not sample.game.choices(last.state), "The game has an outcome, but still lists choices.")
    return 1


def the_invariant_holds(sample: Sample) -> int:
    for match in sample.moments:
        sample.invariant(match.state)
    return len(sample.moments)


def choices_are_legal_for_the_prompted_seat_alone(sample: Sample) -> int:
    for match in (moments := some(sample.moments[:-1], 60)):
        assert match.prompt
        choices, asked = match.choices, match.prompt.seat
        require(match.prompt.default in choices, f"At entry {match.seq}, the default is not a choice.")
        require(len(set(choices)) == len(choices), f"At entry {match.seq}, a choice is listed twice.")
        for command in some(choices, 6):
            refusal = match.validate(asked, command)
            require(refusal is None, f"At entry {match.seq}, the choice {command} is refused: {refusal}")
            match.submit(asked, command)
        for seat in set(range(match.header.seats)) - {asked}:
            refused = _refusal(sample.game, match.state, seat, choices[0])
            require(refused, f"At entry {match.seq}, check() lets seat {seat} move out of turn.")
    return len(moments)


def other_commands_are_refused_by_a_rule(sample: Sample) -> int:
    game, refused = sample.game, 0
    rules = {rule.id for rule in rules_in(game.rulebook)}
    pool = list(dict.fromkeys(each for match in some(sample.moments, 60) for each in some(match.choices, 8)))
    for match in some(sample.moments[:-1], 30):
        assert match.prompt
        choices = set(match.choices)
        for command in (each for each in some(pool, 60) if each not in choices):
            if refusal := match.validate(match.prompt.seat, command):
                require(refusal.rule in rules or not rules, f"{refusal!r} cites no rule of the rulebook.")
                refused += 1
            else:
                require(
                    not game.choices_complete, f"At entry {match.seq}, {command} is legal but not listed."
                )
                sample.invariant(match.submit(match.prompt.seat, command).state)
    return refused


def notation_is_read_back_however_it_is_typed(sample: Sample) -> int:
    game = sample.game
    commands = dict.fromkeys(each for match in some(sample.moments, 40) for each in some(match.choices, 20))
    for command in commands:
        text = game.notation(command)
        require(text.isprintable() and game.group(command), f"{command} needs one line of text and a group.")
        sloppy = text if '"' in text else f"  {text.upper().replace(' ', '  ')}\r\n"
        for typed in (text, sloppy):
            require(game.parse(typed) == command, f"{typed!r} is not parsed as {command}.")
    return len(commands)


def logs_replay_to_the_same_match(sample: Sample) -> int:
    report = verify(sample.last.export())
    require(report, f"The log does not verify. Does decide() depend on anything else? {report.fault}")
    decode = codec_for(sample.game).entries.decode
    check_immutable(tuple(decode(canon(entry)) for entry in sample.last.entries()), "decoded entries")
    moments = [*some(sample.moments, 2), sample.last]
    pairs = [(match, load(match.save())) for match in moments]
    pairs += [(match, sample.last.at(match.seq)) for match in some(sample.moments, 5)]
    for match, again in pairs:
        is_same = (again, again.state, again.prompt) == (match, match.state, match.prompt)
        require(
            is_same, f"Replaying the log up to entry {match.seq} gives another state than playing it did."
        )
    return len(pairs)


def options_and_scenarios_can_be_read(sample: Sample) -> int:
    header = sample.last.header
    for name, text in sample.game.scenarios.items():
        try:
            sample.game.read_options({key: value for key, value in read_toml(text).items() if key != "game"})
        except Refusal as refusal:
            raise AssertionError(f"The scenario {name!r} is refused. {refusal}") from None
    again = new_match(header.game, header.seats, seed=0, options=header.options, rules=header.rules)
    require(again.header.options == header.options, "Completing the options twice changes them.")
    return 1


def shown_events_are_in_the_schema(sample: Sample) -> int:
    for event in (events := [each for viewer in sample.viewers for each in sample.last.events(viewer)]):
        is_listed = isinstance(event, sample.game.schema.shown | ShownSharedEvent)
        require(is_listed, f"show() returns a {type(event).__name__}, which is not in schema.shown.")
    return len(events)


def no_chance_label_is_reused(sample: Sample) -> int:
    used: list[str] = []

    class RecordedChance(SeededChance):
        def stream(self, label: str) -> Dice:
            if label not in self.streams:
                require(label not in used, f"Two commands use the chance label {label!r}, and so roll alike.")
                used.append(label)
            return super().stream(label)

    position = first_position(read_terms(canon(sample.last.header), seed_from_text(sample.seed), find_game))
    for entry in sample.last.entries():
        before = len(used)
        position = advance(position, entry.by, entry.command, chance=RecordedChance).position
        problem = f"Entry {entry.seq} uses chance, so one of its events must set `reveals = True`."
        require(entry.revealed or len(used) == before, problem)
    return len(used)


def text_is_plain_and_fits_80_columns(sample: Sample) -> int:
    last = sample.last
    for viewer in sample.viewers:
        for line in last.narrate(viewer):
            require(line.isprintable() and line.endswith((".", "!")), f"{line!r} is not one sentence.")
        for match in (last.at(0), *some(sample.moments, 8), last):
            text = sample.game.render(match.view(viewer), ["W" * 64] * last.header.seats, False)
            require(isinstance(text, str) and text, "render() must return some text.")
            require("\x1b" not in text, "render() uses colour when it is told not to.")
            require(max(map(len, text.splitlines())) <= 80, f"render() is wider than 80 columns:\n{text}")
            uncoloured = re.sub(r"\x1b\[[0-9;]*m", "", match.render(viewer, colour=True))
            require(uncoloured == match.render(viewer), "render() changes more than colour for a terminal.")
    return len(sample.viewers)


def any_seat_can_resign_or_walk_away(sample: Sample) -> int:
    play_defaults(sample.moments[0])
    for match in (moments := some(sample.moments[:-1], 3)):
        assert match.prompt
        seat = match.seq % match.header.seats
        resigned: Match = match.resign(seat)
        if resigned.prompt and seat != match.prompt.seat:
            require(
                resigned.prompt == match.prompt, "concede() must end the game or leave the prompt as it is."
            )
        report = verify(play_defaults(resigned).export())
        require(report, f"After a resignation, the log does not verify. {report.fault}")
        has_won = report.outcome and seat in report.outcome.winners
        require(is_cooperative(sample.game) or not has_won, f"Seat {seat} resigns, and still wins.")
    return len(moments)


def events_cite_rules_that_exist(sample: Sample) -> int:
    """A game need not have a rulebook. If it has one, each kind of event must cite it."""
    if not (rules := {rule.id for rule in rules_in(sample.game.rulebook)}):
        return 0
    for event in (events := get_args(sample.game.schema.events) or (sample.game.schema.events,)):
        require(event.rules and set(event.rules) <= rules, f"{event.__name__}.rules must cite the rulebook.")
    return len(events)


CHECKS: tuple[Callable[[Sample], int], ...] = (
    values_are_immutable,
    the_outcome_is_sound,
    the_invariant_holds,
    choices_are_legal_for_the_prompted_seat_alone,
    other_commands_are_refused_by_a_rule,
    notation_is_read_back_however_it_is_typed,
    logs_replay_to_the_same_match,
    options_and_scenarios_can_be_read,
    shown_events_are_in_the_schema,
    leaks.moves_reveal_no_secret,
    leaks.chance_reveals_no_secret,
    no_chance_label_is_reused,
    text_is_plain_and_fits_80_columns,
    any_seat_can_resign_or_walk_away,
    events_cite_rules_that_exist,
)


def _refusal(game: AnyGame, state: Any, seat: Seat, command: Command) -> Refusal | None:
    try:
        game.check(state, seat, command)
    except Refusal as refusal:
        return refusal
    return None
