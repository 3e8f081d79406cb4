"""What each command prints with `--json`, and standings.json, as promises.

A sample is a command, a case, and the documents of a real run. Each case is recorded by itself, so add a
new case rather than change the input of an old one.
"""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from tests.programs import missing
from tests.release import shapes
from tests.release.promises import Promises
from tests.release.running import BOT, printed, program_entrant, scratch_folder, tournament_file
from tests.release.stored import LOGS, copied, notes
from tests.server import cluster
from tests.servers import ManualTime, ServerThread

DISPUTES = LOGS.parents[1] / "examples/disputes"
_GAMES = ("sweet", "awakens", "wars")


def promises() -> Promises:
    found = {}
    for samples in (_logs, _rules, _matches, _rulings, _tournaments, _entries, _bots):
        with scratch_folder():
            for name, documents in samples():
                found |= shapes.of_documents(name, documents)
    # The demo has no seed, and its match may be won by nobody.
    return {
        name: facts
        for name, facts in found.items()
        if not (name.startswith("gnomes demo ") and name.endswith(".winners[]"))
    }


def postgres_promises() -> Promises:
    """These have a snapshot of their own, so that the others are checked without PostgreSQL."""
    if not cluster.programs():
        missing(cluster.NEEDED)
    with cluster.Cluster() as postgres, scratch_folder() as folder:
        db = copied("hosted/matches.db", folder)
        return shapes.of_documents(*_sample("db copy", "stored", db, postgres.url("postgres")))


def _sample(command, case, *arguments):
    return f"gnomes {command} ({case})", printed(command, *arguments)


def _logs() -> Iterator:
    honest, receipts = DISPUTES / "honest.jsonl", DISPUTES / "cy-receipts.jsonl"
    yield _sample("verify", "valid", honest, "--receipts", receipts)
    yield _sample("verify", "rewritten", DISPUTES / "rewritten.jsonl", "--receipts", receipts)
    yield _sample("verify", "unfinished", LOGS / "seeded/wars-unfinished.jsonl")
    yield _sample("verify", "aborted", LOGS / "hosted/aborted.jsonl")
    yield _sample("verify", "timed out", LOGS / "hosted/forfeited.jsonl")
    yield _sample("verify", "unreadable", "absent.jsonl")
    for case in ("illegal-move", "rigged-dice", "forged-move", "early-timeout"):
        log = DISPUTES / f"{case}.jsonl"
        name, [report] = _sample("verify", case, log)
        yield name, [report]
        yield _sample("explain", case, log, "--at", report["seq"])
    yield _sample("explain", "dice of a faulty log", DISPUTES / "rigged-dice.jsonl")
    yield _sample("replay", "faulty", DISPUTES / "illegal-move.jsonl")
    yield _sample("replay", "page", LOGS / "hosted/aborted.jsonl", "--html", "page.html")
    for game in _GAMES:
        log = LOGS / f"hosted/{game}.jsonl"
        yield _sample("explain", f"{game} dice", log)
        entries = [each for seq in range(1, 9) for each in printed("explain", log, "--at", seq)]
        yield f"gnomes explain ({game} entries)", entries
        yield _sample("replay", f"{game} end", log)
        name, [moment] = _sample("replay", f"{game} spectator", log, "--at", 8)
        yield name, [moment]
        yield _sample("replay", f"{game} seat", log, "--at", 8, "--seat", moment["prompt"]["seat"])


def _rules() -> Iterator:
    yield _sample("odds shot", "rifle", "rifle", 10)
    yield _sample("odds melee", "dice", "d6", "d8")
    yield _sample("odds howitzer", "canister", 10)
    yield _sample("odds howitzer", "shell", 40)
    yield _sample("odds bears", "honey", "--honey")
    yield _sample("odds treatment", "priest", "priest")
    yield _sample("scenario list", "all")
    yield _sample("scenario check", "army", "german")
    yield _sample("scenario show", "built in", "honey-farm")
    Path("sweet.toml").write_text("deals = 1")
    Path("wrong.toml").write_text("deals = -1")
    yield _sample("scenario check", "sweet", "sweet.toml", "--game", "sweet")
    yield _sample("scenario check", "awakens", LOGS / "seeded/awakens.toml", "--game", "awakens")
    yield _sample("scenario check", "wars", LOGS / "seeded/wars.toml", "--game", "wars")
    yield _sample("scenario check", "invalid", "wrong.toml", "--game", "sweet")
    yield _sample("simulate", "seeded", "awakens", "--bots", "passive", "--matches", 1, "--seed", 1)
    study = ("--bots", "random,passive,passive", "--matches", 10, "--seed", 1, "--option", "deals=1")
    yield _sample("simulate", "varied", "sweet", *study, "--rotate", "--vary", "first_seat=0,1")
    yield _sample("demo", "awakens", "awakens")


def _matches() -> Iterator:
    hosted, db = notes("hosted/matches.json"), copied("hosted/matches.db", ".")
    yield _sample("keys", "stored", "--db", db)
    yield _sample("db backup", "stored", "backup.db", "--db", db)
    with ServerThread(db, ManualTime(hosted["time"])) as server:
        access = ("--server", server.address, "--token", hosted["operator_token"])
        yield _sample("match list", "stored", *access)
        yield _sample("match inspect", "over", hosted["over"]["forfeited"], *access)
        live = {game: hosted["live"][game]["tickets"][0]["match_id"] for game in _GAMES}
        for game, match_id in live.items():
            yield _sample("match inspect", game, match_id, *access)
        for action in ("pause", "resume", "abort"):
            yield _sample(f"match {action}", "live", live["wars"], *access)
        yield _sample("match delete", "over", live["wars"], *access)
    yield from _upkeep()


def _upkeep() -> Iterator:
    db = ("--db", "restored.db")
    yield _sample("db restore", "stored", "backup.db", *db)
    yield _sample("db release", "none", *db)
    yield _sample("db archive", "stored", "--before", "2999-01-01", "archive", *db)
    yield _sample("db import", "archived", "archive", "absent.jsonl", *db)
    yield _sample("keys rotate", "both", "--tokens", "--host-key", *db)


def _rulings() -> Iterator:
    db = ("--db", copied("tournament/half-played.db", "."))
    yield _sample("tournament status", "half played", *db)
    yield _sample("tournament invite", "remote", *db)
    ruling = (*db, "--reason", "A sample.")
    yield _sample("tournament pause", "running", *ruling)
    yield _sample("tournament resume", "paused", *ruling)
    yield _sample("tournament amend", "ranks", "--match", 1, "--ranks", "1,2,3", *ruling)
    yield _sample("tournament withdraw", "entrant", "Moss", *ruling)
    yield _sample("tournament disqualify", "entrant", "Fern", *ruling)
    yield _sample("tournament status", "ruled on", *db)


def _tournaments() -> Iterator:
    yield _sample("tournament check", "valid", LOGS / "tournament/cup.toml")
    yield _sample("tournament check", "invalid", tournament_file("wrong", 'game = "chess"'))
    yield _sample("tournament seal", "new", LOGS / "sealed/sealed.toml")
    published = [f"--{name}={value}" for name, value in notes("sealed/published.json").items()]
    yield _sample("tournament verify", "sealed", LOGS / "sealed/results", *published)
    results = Path(shutil.copytree(LOGS / "tournament/results", "results"))
    yield _sample("tournament verify", "valid", results)
    (results / "tournament.jsonl").write_text("{}\n")
    yield _sample("tournament verify", "invalid", results)
    passive, illegal = 'bot = "passive"', program_entrant(*["?\n"] * 3)
    sprt = "sprt = { elo0 = 0, elo1 = 100, alpha = 0.05, beta = 0.05 }"
    for case, settings, entrant in (
        ("sprt", f'game = "wars"\nformat = "gauntlet"\nrounds = 1\n{sprt}', illegal),
        ("league", 'game = "awakens"\nformat = "league"\nrounds = 2', passive),
    ):
        file = tournament_file(case, settings, entrant, passive)
        yield _sample("tournament run", case, file, "--out", case)
        yield _without_pauses(*_sample("tournament verify", case, case))
        yield f"standings.json ({case})", [json.loads(Path(case, "standings.json").read_bytes())]


def _without_pauses(name: str, reports: list) -> tuple[str, list]:
    """Only a busy machine pauses a program's match, and a pause has no seat."""
    for match in reports[0]["decided_by_host"]:
        match["interventions"] = [each for each in match["interventions"] if each["seat"] is not None]
    return name, reports


def _entries() -> Iterator:
    file = tournament_file("ladder", 'game = "wars"\nformat = "ladder"', "person = true", 'bot = "passive"')
    yield _sample("tournament invite", "person", file)
    yield _sample("tournament enter", "person", file, "Late", "--person")
    yield _sample("tournament finish", "ladder", file)
    db = ("--db", copied("tournament/half-played.db", "."))
    settings = 'game = "wars"\nformat = "ladder"\nrounds = 1'
    yield _sample("tournament run", "ladder", tournament_file("short", settings, *['bot = "passive"'] * 2))
    yield _sample("tournament verify", "final", LOGS / "ladder/final")
    yield _sample("tournament replay", "match", "--match", 1, *db, "--reason", "A sample.")


def _bots() -> Iterator:
    check = ("--game", "sweet", "--seconds", 60, "--", *BOT)
    yield _sample("bot check", "ok", *check)
    yield _sample("bot check", "failed", *check, *["?\n"] * 3)
    replay = (LOGS / "hosted/sweet.jsonl", "--seat", 0, "--", *BOT)
    yield _sample("bot replay", "different", *replay, "?\n")
    cup = notes("tournament/half-played.json")
    with ServerThread(copied("tournament/half-played.db", "."), ManualTime(cup["time"])) as server:
        yield _sample("bot connect", "remote", "--token", cup["entrant_token"], server.address, "--", *BOT)
