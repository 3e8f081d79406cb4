"""Verdicts, receipts, and headers that are out of bounds."""

import pytest
from msgspec.structs import replace

import gnome_core as gnomes
from gnome_core.log import lifecycle
from gnome_core.log.canonical import canon
from gnome_core.log.records import HOST
from tests.core.audit.hosts import HOST_KEY, OTHER_KEY, Forgery, Hosted, eventful, found, holder, places
from tests.play import finished

MATCH = eventful("sweet", keyed=())
LAST = MATCH.position.seq


def with_header(**changes):
    forgery = Forgery(MATCH.log)
    forgery.header.update(changes)
    return forgery.reread_header()


@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_a_match_made_in_process_is_valid_and_signed_by_nobody(game):
    match = finished(game)
    report = gnomes.verify(match.export())
    assert report
    assert (report.signed_by, report.outcome, report.entries) == (None, match.outcome, match.seq)
    assert found(match.at(0).save()) == found(match.at(5).save()) == "unfinished"
    assert found(match.at(5).save(), host_key=HOST_KEY.public_key) == ("invalid", 0, "host_key")


def test_an_aborted_match_is_valid_even_if_paused():
    assert found(MATCH.at(1).do(HOST, lifecycle.Abort("")).log) == "valid"
    assert found(MATCH.at(5).do(HOST, lifecycle.Pause("")).do(HOST, lifecycle.Abort("")).log) == "valid"


@pytest.mark.parametrize("change", [{"game": "chess"}, {"game": " Sweet"}, {"rules": 99}, {"rules": 0}])
def test_an_unknown_game_or_revision_is_not_tampering_unless_the_chain_is_broken(change):
    assert found(with_header(**change).as_it_is()) == ("invalid", 1, "chain")
    assert found(with_header(**change).sealed()) == ("cannot_check", 0, "unknown")


@pytest.mark.parametrize("version", [2, 0, True, "1", None])
def test_nothing_is_assumed_of_an_unknown_version(version):
    log = canon(with_header(version=version).header) + b"\nanything at all"
    assert found(log) == ("cannot_check", 0, "unknown")


def test_an_entry_without_its_command_breaks_the_chain():
    del (forgery := Forgery(MATCH.log))[4]["command"]
    assert found(forgery.as_it_is()) == ("invalid", 4, "chain")
    assert found(forgery.sealed()) == ("invalid", 4, "entry")


def test_an_optional_field_is_left_out_and_never_null():
    (forgery := Forgery(MATCH.log))[4]["signed"] = None
    assert found(forgery.sealed()) == ("invalid", 4, "entry")
    assert found(with_header(meta=None).sealed()) == ("invalid", 0, "header")
    (forgery := Forgery(finished("sweet").export())).closing["signature"] = None
    assert found(forgery.as_it_is())[::2] == ("invalid", "signature")


def test_a_hosted_log_needs_its_closing_signature():
    del (forgery := Forgery(MATCH.log)).closing["signature"]
    assert found(forgery.as_it_is()) == ("invalid", LAST, "signature")
    forgery.closing["signature"] = MATCH.receipt().signature
    assert found(forgery.as_it_is()) == ("invalid", LAST, "signature")


def test_a_key_may_be_typed_loosely_but_must_be_a_key():
    assert found(MATCH.log, host_key=f" 0x{HOST_KEY.public_key.upper()}\n") == "valid"
    with pytest.raises(gnomes.Refusal, match="64 hexadecimal digits"):
        gnomes.verify(MATCH.log, host_key="abc")


@pytest.mark.parametrize("change", [{"hash": "0" * 64}, {"seq": 999}, {"signature": "zz"}, {"signature": ""}])
def test_a_player_cannot_frame_the_host_with_a_receipt_of_their_own_making(change):
    report = gnomes.verify(MATCH.log, [replace(MATCH.receipt(), **change)])
    assert (report.verdict, report.receipts_checked, report.receipts_ignored) == ("valid", 0, 1)


def test_a_receipt_counts_once_and_needs_no_host_key():
    assert gnomes.verify(MATCH.log, [MATCH.receipt()] * 3).receipts_checked == 1
    assert gnomes.verify(MATCH.log, [replace(MATCH.receipt(), host_key="")]).receipts_checked == 1


@pytest.mark.parametrize("field", ["match_id", "hash", "signature", "host_key"])
def test_a_receipt_with_capitals_and_spaces_still_counts(field):
    typed = replace(MATCH.receipt(), **{field: f" {getattr(MATCH.receipt(), field).upper()} "})
    assert gnomes.verify(MATCH.log, [typed]).receipts_checked == 1


def test_only_the_known_key_decides_between_two_keys_that_claim_one_match():
    receipts = [MATCH.receipt(), OTHER_KEY.receipt("final", LAST, "0" * 64)]
    assert found(MATCH.log, receipts) == ("cannot_check", 0, "other_receipts")
    assert found(MATCH.log, receipts, HOST_KEY.public_key) == "valid"


def test_receipts_for_other_matches_do_no_harm_beside_a_logs_own():
    assert found(MATCH.log, [HOST_KEY.receipt("semi", 999, "0" * 64), MATCH.receipt()]) == "valid"


def test_a_host_cannot_escape_receipts_by_renaming_the_match_or_removing_its_key():
    renamed = with_header(match_id="semi").sealed()
    assert found(renamed, [MATCH.receipt()]) == ("cannot_check", 0, "other_receipts")
    forgery = Forgery(MATCH.log)
    del forgery.header["host_key"], forgery.closing["signature"]
    bare = replace(MATCH.receipt(), host_key="")
    assert found(forgery.reread_header().sealed(), [bare]) == ("cannot_check", 0, "other_receipts")


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (b'{"format":"gnome-tournament"}', "Line 1 is the header of a log"),
        (b'\n{"seq":1}', "Line 2 is not a receipt"),
    ],
)
def test_a_file_of_other_things_than_receipts_is_refused(file, message):
    with pytest.raises(gnomes.Refusal, match=message):
        gnomes.verify(MATCH.log, file)


@pytest.mark.slow
@pytest.mark.timeout(60)
@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_no_number_or_list_in_the_options_is_unbounded(game):
    """Anything that the header lets through would be set up, and could run for ever."""
    forgery, tried = Forgery(Hosted(game, keyed=()).log), set()
    for path, value in list(places(forgery.header["options"])):
        field = (len(path), *(key for key in path if isinstance(key, str)))
        if field in tried or not (type(value) is int or (isinstance(value, list) and value)):
            continue
        tried.add(field)
        many = isinstance(value, list) and [value[0]] * min(20_000, 10**6 // len(canon(value[0])))
        for extreme in [many] if many else [2**53 - 1, 1 - 2**53]:
            holder(forgery.header["options"], path)[path[-1]] = extreme
            assert found(forgery.sealed()) == ("invalid", 0, "header"), path
        holder(forgery.header["options"], path)[path[-1]] = value
    assert tried


def test_a_fault_shortens_what_it_quotes_from_the_log():
    fault = gnomes.verify(with_header(game="x" * 10**6).sealed()).fault
    assert len(fault.message) < 300
