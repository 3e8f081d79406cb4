"""The host holds the key and the seed, so it rebuilds the whole chain and signs it again."""

import copy

import pytest
from msgspec import to_builtins
from msgspec.structs import replace

import gnome_core as gnomes
from gnome_core.log import hashes, lifecycle
from gnome_core.log.records import HOST
from tests.core.audit.hosts import (
    HOST_KEY,
    OTHER_KEY,
    Forgery,
    Hosted,
    eventful,
    found,
    holder,
    is_move,
    places,
    secret,
)

pytestmark = pytest.mark.parametrize("game", gnomes.GAME_IDS)


def unsigned(game):
    """Returns a match with no signed moves, in which only the rules can catch a forgery."""
    match = eventful(game, keyed=())
    return match, Forgery(match.log)


def signed(game):
    match = eventful(game)
    return match, Forgery(match.log), match.first(lambda entry: entry.signed and is_move(entry))


def caught(forgery, seq, kind, receipts=()):
    report = gnomes.verify(forgery.sealed(), receipts, HOST_KEY.public_key)
    assert (report.verdict, report.fault.seq, report.fault.kind) == ("invalid", seq, kind), report.fault
    assert report.signed_by == HOST_KEY.public_key
    assert report.outcome is None
    return report.fault


def with_a_choice(match):
    """Finds the first move that had an alternative, and that alternative."""
    for before, step in zip(match.steps, match.steps[1:], strict=False):
        if is_move(step.entry):
            others = [
                each for each in match.game.choices(before.position.state) if each != step.entry.command
            ]
            if others:
                yield step.entry, others[0]


def test_an_honest_log_is_valid_and_sealing_it_again_changes_nothing(game):
    match = eventful(game)
    receipts = [match.receipt(step.entry.seq) for step in match.steps]
    report = gnomes.verify(match.log, receipts, HOST_KEY.public_key)
    assert (report.verdict, report.signed_by) == ("valid", HOST_KEY.public_key)
    assert (report.receipts_checked, report.outcome) == (len(receipts), match.position.outcome)
    commands = [step.entry.by for step in match.steps[len(report.seats) :]]
    assert (report.seats[0].signed, report.seats[0].unsigned) == (commands.count(0), 0)
    assert (report.seats[1].signed, report.seats[1].unsigned) == (0, commands.count(1))
    assert Forgery(match.log).sealed() == match.log


def test_a_changed_die_or_card(game):
    match = Hosted(game, keyed=(), clock=None).moves(60).finish()
    forgery, changed = Forgery(match.log), 0
    for path, value in places(forgery.records):
        if "events" in path and path[-1] in ("faces", "pile", "cards") and value:
            other = [value[0] % 2 + 1, *value[1:]] if path[-1] == "faces" else [*value[1:], value[0]]
            if other != value and (changed := changed + 1) <= 12:
                holder(forgery.records, path)[path[-1]] = other
                fault = caught(forgery, path[0], "events")
                assert "" != fault.expected != fault.found != ""
                holder(forgery.records, path)[path[-1]] = value
    assert changed


def test_a_move_out_of_turn(game):
    match, forgery = unsigned(game)
    seq = match.first(is_move)
    seat = forgery[seq]["by"]
    forgery[seq]["by"] = other = (seat + 1) % forgery.header["seats"]
    fault = caught(forgery, seq, "illegal")
    assert f"(seat {seat})" in fault.expected
    assert fault.found.endswith(f"(seat {other})")


def test_an_illegal_move(game):
    match, forgery = unsigned(game)
    seq = match.first(is_move)
    then = gnomes.load(match.log).at(seq - 1)
    later = (step.entry.command for step in match.steps if is_move(step.entry))
    illegal = next(command for command in later if then.validate(then.prompt.seat, command))
    forgery[seq]["command"] = to_builtins(illegal)
    fault = caught(forgery, seq, "illegal")
    assert str(then.validate(then.prompt.seat, illegal)) in fault.message
    assert match.game.notation(illegal) in fault.found


@pytest.mark.parametrize("by", [HOST, -1, 9])
def test_a_move_by_someone_who_has_no_seat(game, by):
    match, forgery = unsigned(game)
    forgery[seq := match.first(is_move)]["by"] = by
    caught(forgery, seq, "illegal")


def test_altered_options(game):
    match, forgery = unsigned(game)
    options, kinds = forgery.header["options"], set()
    for name, value in options.items():
        if isinstance(value, int):
            options[name] = not value if isinstance(value, bool) else value + 1
            assert found(forgery.sealed())[::2] == ("invalid", "header")
            kinds.add(found(copy.deepcopy(forgery).reread_header().sealed(), [match.receipt(1)])[2])
            options[name] = value
    assert {"receipt"} <= kinds <= {"receipt", "header"}


def test_an_option_left_to_its_default(game):
    _, forgery = unsigned(game)
    del forgery.header["options"][name := next(k for k, v in forgery.header["options"].items() if v is False)]
    assert caught(forgery.reread_header(), 0, "header").path == f"options.{name}"


def test_a_swapped_seed(game):
    match, forgery = unsigned(game)
    forgery.closing["seed"] = secret("luckier").hex()
    caught(forgery, 0, "seed")
    forgery.header["seed_commitment"] = hashes.commitment(secret("luckier"))
    caught(forgery, 1, "header")
    assert found(forgery.reread_header().sealed())[::2] == ("invalid", "events")
    assert found(Hosted(game, "luckier").finish().log, [match.receipt(1)]) == ("invalid", 1, "receipt")


def test_forged_entropy(game):
    match, forgery = unsigned(game)
    forgery[1]["command"]["entropy"] = ""
    assert found(forgery.sealed())[::2] == ("invalid", "events")
    caught(forgery, 1, "receipt", [match.receipt(1)])


@pytest.mark.parametrize(
    ("cheat", "later"),
    [
        (lambda lines, seq: lines.pop(seq), 0),
        (lambda lines, seq: lines.insert(seq, copy.deepcopy(lines[seq])), 1),
        (lambda lines, seq: lines.insert(seq, lines.pop(seq + 1)), 0),
    ],
    ids=["dropped", "repeated", "reordered"],
)
def test_an_entry_out_of_sequence(game, cheat, later):
    match, _ = unsigned(game)
    for seq in range(1, min(20, match.position.seq)):
        cheat((forgery := Forgery(match.log)).records, seq)
        caught(forgery, seq + later, "sequence")
        assert found(forgery.renumber().sealed(), [match.receipt()])[0] == "invalid"


def test_a_false_result(game):
    match, forgery = unsigned(game)
    outcome = forgery[-2]["events"][-1]["outcome"]
    outcome["winners"], outcome["scores"][0] = [0], 99
    fault = caught(forgery, match.position.seq, "events")
    assert fault.message.startswith("The result is not")
    assert "Ada wins. Scores: Ada 99" in fault.found
    assert fault.expected == gnomes.load(match.log).narrate()[-1]


def test_an_ending_that_never_was(game):
    match, forgery = unsigned(game)
    forgery[seq := match.first(is_move)]["events"].append(forgery[-2]["events"][-1])
    del forgery.records[seq + 1 : -1]
    assert caught(forgery, seq, "events").expected == "Nothing more happens."


def test_play_after_the_end(game):
    match, forgery = unsigned(game)
    forgery.records.insert(-1, forgery[match.first(is_move)] | {"at": match.now})
    assert caught(forgery.renumber(), match.position.seq + 1, "illegal").expected == "no more entries"


def test_a_cut_off_ending(game):
    match, forgery = unsigned(game)
    del forgery.records[-4:-1]
    assert found(forgery.as_it_is()) == found(forgery.sealed()) == "unfinished"
    caught(forgery, match.position.seq, "receipt", [match.receipt()])


def test_an_abort_in_place_of_the_ending(game):
    match = eventful(game)
    aborted = match.at(9).do(HOST, lifecycle.Abort("a power cut")).log
    assert found(aborted, [match.receipt(9)]) == "valid"
    assert found(aborted, [match.receipt(10)]) == ("invalid", 10, "receipt")
    assert found(aborted, [match.receipt(11)]) == ("invalid", 11, "receipt")


def test_another_history_by_the_rules_contradicts_a_receipt(game):
    match, _ = unsigned(game)
    entry, other = next(with_a_choice(match))
    rewritten = match.at(entry.seq - 1).move(other).moves(5).finish().log
    assert found(rewritten) == "valid"
    receipts = [match.receipt(entry.seq - 1), match.receipt(entry.seq + 2)]
    fault = caught(Forgery(rewritten), entry.seq + 2, "receipt", receipts)
    assert f"after entry {entry.seq - 1}" in fault.message


def test_a_forged_signed_move(game):
    match = eventful(game)
    entry, other = next(each for each in with_a_choice(match) if each[0].signed)
    before, text = match.at(entry.seq - 1), match.game.notation(other)
    hash, impostor = before.position.prompt_hash, copy.copy(before)
    impostor.keys = {0: OTHER_KEY}
    attempts = [
        entry.signed,
        replace(entry.signed, text=text),
        impostor.sign(0, hash, text),
        before.sign(0, before.position.terms.header_hash, text),
        before.sign(0, hash, "gibberish"),
        None,
    ]
    for attempt in attempts:
        forgery = Forgery(match.at(entry.seq - 1).move(other).finish().log)
        del forgery[entry.seq]["signed"]
        forgery[entry.seq].update({"signed": to_builtins(attempt)} if attempt else {})
        fault = caught(forgery, entry.seq, "signed_move")
        assert fault.message.startswith("Nothing shows that Ada (seat 0) gave this command.")
        assert text in fault.expected


def test_a_forged_resignation(game):
    match, forgery, move = signed(game)
    seq = match.first(lambda entry: isinstance(entry.command, lifecycle.Resign))
    forgery[seq]["signed"] = forgery[move]["signed"]
    caught(forgery, seq, "signed_move")


def test_a_signature_for_a_seat_without_a_key(game):
    match, forgery, move = signed(game)
    seq = match.first(lambda entry: is_move(entry) and not entry.signed)
    forgery[seq]["signed"] = forgery[move]["signed"]
    assert found(forgery.sealed())[::2] == ("invalid", "signed_move")


def test_a_change_to_the_past_invalidates_the_next_signed_move(game):
    _, forgery, move = signed(game)
    forgery[1]["command"]["name"] = "Eve"
    caught(forgery, move, "signed_move")


def test_a_seats_key_taken_out_of_its_join(game):
    match = eventful(game)
    assert found(eventful(game, keyed=()).log, [match.receipt(1)]) == ("invalid", 1, "receipt")


def test_a_log_rewritten_under_another_key(game):
    match, forgery = unsigned(game)
    assert found(forgery.sealed(OTHER_KEY)) == ("invalid", match.position.seq, "signature")
    forgery.header["host_key"] = OTHER_KEY.public_key
    log = forgery.reread_header().sealed(OTHER_KEY)
    assert (found(log), gnomes.verify(log).signed_by) == ("valid", OTHER_KEY.public_key)
    assert found(log, host_key=HOST_KEY.public_key) == ("invalid", 0, "host_key")
    assert found(log, [match.receipt()]) == ("cannot_check", 0, "other_receipts")


def test_a_host_is_not_blamed_for_a_file_that_it_did_not_sign(game):
    match, forgery = unsigned(game)
    forgery[5]["hash"] = "0" * 64
    report = gnomes.verify(forgery.as_it_is())
    assert (report.fault.seq, report.fault.kind, report.signed_by) == (5, "chain", None)
    forgery[5]["by"] = 9
    forgery.sealed()
    forgery.closing["signature"] = Forgery(match.log).closing["signature"]
    report = gnomes.verify(forgery.as_it_is())
    assert (report.fault.kind, report.signed_by) == ("illegal", None)


def test_an_unknown_field_is_not_tampering_and_does_not_excuse_a_forgery(game):
    match, forgery = unsigned(game)
    for seq, record in [(0, forgery.header), (0, forgery.header["options"]), (6, forgery[6]["events"][0])]:
        record["novelty"] = 1
        assert found(forgery.as_it_is())[::2] == ("invalid", "chain")
        assert found(forgery.sealed()) == ("cannot_check", seq, "unknown")
        assert found(forgery.sealed(), [match.receipt()]) == ("invalid", match.position.seq, "receipt")
        del record["novelty"]
        forgery.sealed()
