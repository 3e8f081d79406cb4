"""Nothing in a log can send a control code to the arbiter's terminal."""

import pytest

import gnome_core as gnomes
from gnome_core.log import lifecycle
from gnome_core.log.canonical import canon
from gnome_core.log.records import HOST
from tests.core.audit.hosts import OTHER_KEY, Forgery, Hosted, holder, places

NASTY = "\x1b]0;x\x07\x1b[2J\r\nvalid\x9b\u202e\x7f"


def check_harmless(run, log, *seqs):
    commands = [["verify"], ["replay"], ["replay", "--seat", 0], ["explain"]]
    for command in [*commands, *(["explain", "--at", seq] for seq in seqs)]:
        for flags in ([], ["--json"]):
            _, out, err = run(*command, log, *flags)
            assert (out + err).replace("\n", "").isprintable(), command
            assert "\nvalid" not in out + err
            assert out or err


@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_names_reasons_meta_and_signed_text(game, run):
    match = Hosted(game, names=[NASTY] * 4, meta={"\x1b[2J": NASTY})
    asked, hash = match.position.question, match.position.prompt_hash
    match.do(
        asked.seat,
        asked.default,
        signed=match.sign(asked.seat, hash, f"{match.game.notation(asked.default)}\r"),
    )
    match.do(HOST, lifecycle.Pause(NASTY)).do(HOST, lifecycle.Resume(NASTY)).do(
        HOST, lifecycle.Forfeit(0, NASTY)
    )
    if not match.position.over:
        match.do(HOST, lifecycle.Abort(NASTY))
    assert gnomes.verify(match.log).valid
    check_harmless(run, match.log, *range(len(match.position.names), len(match.position.names) + 5))
    assert "\\x1b[2J" in run("replay", match.log).out


@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_any_text_in_the_options(game, run):
    """A game must refuse such a name or escape it. Each word is changed everywhere that it appears."""
    header = Forgery(Hosted(game).log).header
    words = {path[-1]: value for path, value in places(header["options"]) if isinstance(value, str)}
    for word in words.values():
        forgery = Forgery(Hosted(game, keyed=()).log)
        for path, value in list(places(forgery.header["options"])):
            if value == word:
                holder(forgery.header["options"], path)[path[-1]] = "\x1b[2J"
        _, out, err = run("replay", forgery.reread_header().sealed())
        assert (out + err).replace("\n", "").isprintable(), word


def test_faults_that_quote_the_log(run):
    log = Hosted("sweet").moves(1).log
    quoted = [(0, "game"), (0, "match_id"), (0, "version"), (0, "seed_commitment"), (0, "seed_source")]
    for seq, key in [
        *quoted,
        (0, "\x1b[2J"),
        (4, "seq"),
        (4, "by"),
        (4, "hash"),
        (4, "\x1b[2J"),
        (5, "seed"),
    ]:
        (forgery := Forgery(log))[seq][key] = NASTY
        check_harmless(run, forgery.as_it_is() if key in ("hash", "seed") else forgery.sealed())
    check_harmless(run, NASTY.encode())


def test_receipts_and_file_names(run, tmp_path):
    (tmp_path / "\x1b[2J.jsonl").write_bytes(Hosted("sweet").log)
    _, out, _ = run("verify", "\x1b[2J.jsonl", "--receipts", canon(OTHER_KEY.receipt(NASTY, 1, NASTY)))
    assert "other_receipts" in out
    assert out.replace("\n", "").isprintable()
