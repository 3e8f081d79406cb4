"""The lines that a program bot reads and the answers that it may write, as promises."""

import json

from tests.release import shapes
from tests.release.promises import Promises
from tests.release.running import BOT, printed, program_entrant, scratch_folder, tournament_file

# Programs fill every seat, so that a better built-in bot changes nothing here.
_TABLES = {
    "sweet": ('format = "round-robin"\nseats = 3', 3),
    "awakens": ('format = "league"\nrounds = 1', 2),
    "wars": ('format = "round-robin"', 2),
}
_ANSWERS = {
    "a choice's text": "{text}\n",
    "in capitals": "{upper}\n",
    "with stray spaces": " \t{text}  \n",
    "after blank lines": "\n\n{text}\n",
    "with CRLF": "{text}\r\n",
    "with a BOM": "\ufeff{text}\n",
    "resign": "resign\n",
    "resign in capitals": "RESIGN\n",
}


def promises() -> Promises:
    found = {}
    for game in _TABLES:
        found |= _lines(game)
    with scratch_folder() as folder:
        for name, form in _ANSWERS.items():
            found[f"answer: {name}"] = _effects(form)
        found["answer: a legal one after two illegal ones"] = _effects("?\n", "?\n", "{text}\n")
        found["input"] = {"closes after the final line"} if (folder / "closed").exists() else set()
    return found


def _lines(game) -> Promises:
    """The first answer is illegal, so that the line that follows a refusal is among them."""
    settings, entrants = _TABLES[game]
    entrant = program_entrant("?\n", *["{text}\n"] * 12)
    with scratch_folder() as folder:
        file = tournament_file(game, f'game = "{game}"\n{settings}', *[entrant] * entrants)
        printed("tournament run", file)
        heard = [list(map(json.loads, path.read_text().splitlines())) for path in folder.glob("*.heard")]
    every_line = [line for lines in heard for line in lines]
    for line in every_line:
        # A busy machine can make the host pause a match, so those events come in some runs only.
        line["events"] = [e for e in line["events"] if not {"paused", "resumed"} & set(e.get("common", ()))]
    found = shapes.of_documents(f"{game} line", every_line)
    endings = {"prompt" if "prompt" in lines[-1]["snapshot"] else "result" for lines in heard if lines}
    return found | {f"{game} final line": {f"is a {' | '.join(sorted(endings))}"}}


def _effects(*forms) -> set[str]:
    """The bot resigns at the prompt after these answers, so a count of answers tells what they did."""
    [report] = printed("bot check", "--game", "sweet", "--seconds", 60, "--", *BOT, *forms)
    [game] = report["games"]
    if not game["resigned"] or (len(forms) == 1 and not game["ok"]):
        return {"is refused"}
    return {"is played" if game["answers"] > len(forms) else "resigns"}
