"""Checks the worked values in vectors.json, which the format's page links to."""

import json
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from gnome_core.chance import SeededChance
from gnome_core.log import hashes, signatures, statements
from gnome_core.log.canonical import canon
from gnome_core.log.lifecycle import Join, Joined
from gnome_core.log.records import Entry

V = json.loads((Path(__file__).parent / "vectors.json").read_text())
SEED = bytes.fromhex(V["seed"])


def test_the_seed_and_its_commitment():
    assert (hashes.seed_from_text(V["seed_text"]), hashes.commitment(SEED)) == (SEED, V["seed_commitment"])


def test_canonical_bytes_of_a_read_entry_and_of_a_typed_one():
    read = V["entries"][0]
    join = Join(**{key: value for key, value in read["command"].items() if key != "type"})
    assert (
        canon(read).hex()
        == canon(Entry(1, 1, join, (Joined(),), read["at"])).hex()
        == V["canon_of_entry_1_hex"]
    )


@given(
    st.dictionaries(st.text(st.characters(codec="ascii")), st.text() | st.integers(-(2**53) + 1, 2**53 - 1))
)
def test_canonical_bytes_agree_with_an_independent_encoder(value):
    assert (
        canon(value) == json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()
    )


def test_the_chain():
    found_hashes = [hashes.header_hash(canon(V["header"]))]
    for entry in V["entries"]:
        found_hashes.append(hashes.entry_hash(found_hashes[-1], SEED, entry["seq"], canon(entry)))
    assert (hashes.salt(SEED, 1).hex(), [each.hex() for each in found_hashes]) == (V["salt_1"], V["hashes"])


def test_the_signatures():
    host, seat = (signatures.Signer(bytes.fromhex(V[f"{who}_private_key"])) for who in ("host", "seat"))
    receipt, move = host.receipt("example", 1, V["hashes"][1]), V["move"]
    assert (receipt.signature, receipt.host_key) == (V["receipt_1"], V["header"]["host_key"])
    assert (receipt.is_signed_by(host.public_key), receipt.is_signed_by(seat.public_key)) == (True, False)
    assert host.sign(signatures.end_message("example", 2, V["hashes"][2])) == V["end_signature"]
    assert (
        seat.sign(signatures.move_message(V["hashes"][move["prompt_id"]], move["seat"], move["text"]))
        == move["signature"]
    )


def test_the_second_signature_of_each_kind_of_command():
    host, sent = signatures.Signer(bytes.fromhex(V["host_private_key"])), V["entries"][0]["command"]
    stated = {
        "join": statements.join(1, Join(sent["name"], sent["entropy"], sent["header_hash"])),
        "move": statements.move(1, 2, "draw"),
        "resign": statements.resignation(1),
        "late": statements.late_move(1, 2, 1798175783000, "draw"),
    }
    for kind, vector in V["commands"].items():
        receipt = host.receipt("example", vector["seq"], V["hashes"][vector["seq"]], stated[kind])
        assert (receipt.command, receipt.command_signature) == (
            vector["command"],
            vector["command_signature"],
        )
    assert host.receipt("example", 2, V["hashes"][2], ends=True).end_signature == V["end_signature"]


def test_the_draws_and_that_a_label_is_one_continuing_stream():
    key = hashes.chance_key(SEED, V["entropy_by_seat"])
    chance, (dice, large, deal) = SeededChance(key), V["draws"]
    assert key.hex() == V["chance_key"]
    assert [chance.stream(dice["label"]).die(dice["die"]) for _ in dice["faces"]] == dice["faces"]
    assert [chance.stream(large["label"]).below(large["below"]) for _ in large["values"]] == large["values"]
    assert list(chance.stream(deal["label"]).shuffle(deal["shuffle"])) == deal["result"]
