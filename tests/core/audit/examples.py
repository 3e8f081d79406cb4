"""Writes examples/disputes/, which docs/disputes.md uses: python -m tests.core.audit.examples

The matches are seeded and the keys are for tests only, so it writes the same bytes every time.
"""

from pathlib import Path

from gnome_core.log import lifecycle, records
from gnome_core.log.canonical import canon
from tests.core.audit.hosts import HOST_KEY, Forgery, Hosted

FOLDER = Path(__file__).parents[3] / "examples/disputes"


def play(match, *texts):
    for text in texts:
        match.move(match.game.parse(text))
    return match


def files():
    honest = Hosted("sweet", "example", keyed=(0, 1), rules=1)
    play(honest, "pick fire", "pick sea", "pick light", "draw", "end")
    honest.time_out().do(records.HOST, lifecycle.Abort("the hall closed"))
    yield "honest.jsonl", honest.log
    yield "host-key.txt", f"{HOST_KEY.public_key}\n".encode()
    yield "cy-receipts.jsonl", b"".join(canon(honest.receipt(seq)) + b"\n" for seq in (3, 6))

    # Cy has no key, so the host can forge another pick for Cy and play on by the rules.
    yield "rewritten.jsonl", play(honest.at(5), "pick forest").do(records.HOST, lifecycle.Abort("")).log

    forged = Forgery(honest.log)
    forged[4]["command"]["element"] = forged[4]["events"][0]["element"] = "forest"
    yield "forged-move.jsonl", forged.sealed()

    illegal = Forgery(honest.log)
    illegal[6]["command"]["element"] = illegal[6]["events"][0]["element"] = "fire"
    yield "illegal-move.jsonl", illegal.sealed()

    early = Forgery(honest.log)
    early[9]["at"] -= 5000
    yield "early-timeout.jsonl", early.sealed()

    dice = Hosted("awakens", "example", keyed=(), clock=None, match_id="picnic").moves(40).finish()
    yield "dice.jsonl", dice.log
    rigged = Forgery(dice.log)
    roll = next(event["roll"] for event in rigged[3]["events"] if "roll" in event)
    roll["faces"][0] = roll["faces"][0] % roll["sides"] + 1
    yield "rigged-dice.jsonl", rigged.sealed()


if __name__ == "__main__":
    for name, data in files():
        (FOLDER / name).write_bytes(data)
