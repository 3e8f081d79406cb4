"""The state machine that runs one match of any game.

A game knows only its own rules. The engine adds what every match needs: seats that join, resign or run out of
time, a host that pauses or aborts, signatures, and a hash chain that seals each step.

The machine's state is a `Position`, which is the game's state plus those facts, without any history. It moves
through these statuses:

    joining ──last seat joins──▶ playing ──the game has an outcome──▶ finished
        ▲▼                         ▲▼
       paused                    paused          The host can abort in any of these, which ends the match too.

One function moves it. `referee.advance(position, by, command)` takes four steps:

1. Check. It refuses a command that is out of turn, late, badly signed or against the rules. No dice are in
   reach here, so a refusal can neither spend a roll nor reveal one.
2. Decide. It turns the command into events. This is the only place where a die is rolled: the game is handed
   a `chance.SeededChance`, whose draws follow from the seed, the players' entropy and a label.
3. Evolve. It folds the events into the game's state with the game's pure reducer.
4. Seal. It puts the command and its events into an `Entry`, whose hash covers every entry before it.

An entry that is already trusted needs only `reducer.apply(position, entry)`, which checks nothing and rolls
nothing. That is how a server reloads a match and how `Match.at` goes back in time. An entry that is not
trusted is run through `advance` again and compared, which is what `gnome_core.audit` does. The library, the
server and the verifier all share these two functions, so they cannot disagree.

The engine never reads a clock. Each command may come with its arrival time, `timers` does the arithmetic, and
the referee refuses a late move or an early time-out. Noticing that a deadline has passed is the caller's job:
the server does it in `hosting/matches/timeouts.py`, and an embedder calls `Match.time_out`. Retries are the
server's job too, in `hosting/retries.py`, because the engine has no request ids.

A position holds every secret. `visibility` filters an entry for one viewer, and `narration` puts what is left
into words.
"""
