/** The form that creates a match. It asks who takes each seat, and for the clock and the options. */

import { useRef, useState } from "preact/hooks";
import type { Game } from "gnome-rules-client/api/v1/rules_service";
import { link } from "../app/route";
import { useServer } from "../app/server";
import { saveMatch, setting, storage } from "../app/storage";
import { NameField } from "../match/JoinPage";
import { justJoined } from "../match/MatchPage";
import { SeatWarning } from "../match/Notices";
import { Gnome } from "../ui/Gnome";
import { useAction } from "../ui/hooks";
import { Problem } from "../ui/Problem";
import { FileFields } from "./FileFields";
import { OptionFields, OtherTerms } from "./OptionFields";
import { optionsFrom } from "./options";
import { useFormTerms } from "./terms";

const [ME, FRIEND] = ["(me)", "(friend)"];

const DAY_MS = 86_400_000n;

const CLOCKS = {
  "No clock": undefined,
  "3 min + 2 s a move": { bankMs: 180_000n, incrementMs: 2000n },
  "10 min + 5 s a move": { bankMs: 600_000n, incrementMs: 5000n },
  "45 min + 15 s a move": { bankMs: 2_700_000n, incrementMs: 15_000n },
  "1 day for each move": { graceMs: DAY_MS },
  "3 days for each move": { graceMs: 3n * DAY_MS },
  "7 days for each move": { graceMs: 7n * DAY_MS },
};

export function NewMatch({ game }: { game: Game }) {
  const { client, isLocal } = useServer();
  const [name, setName] = useState(setting("name").get);
  const [seats, setSeats] = useState(game.seatCounts[0]!);
  const { run, busy, error } = useAction();
  const element = useRef<HTMLFormElement>(null);
  const requestOf = (form: FormData) => ({
    game: game.id,
    seats,
    bots: (form.getAll("player") as string[]).map((player) =>
      player === ME || player === FRIEND ? "" : player,
    ),
    clock: CLOCKS[form.get("clock") as keyof typeof CLOCKS],
    private: form.has("private"),
    ...optionsFrom(game, form),
  });
  const { terms, refresh } = useFormTerms(() => requestOf(new FormData(element.current!)));
  const start = async (form: FormData) => {
    const players = form.getAll("player") as string[];
    const { matchId, invites, ownerToken, spectatorToken } = await client.createMatch(requestOf(form));
    saveMatch(matchId, { invites, ownerToken, spectatorToken });
    for (const [seat, invite] of invites.entries()) {
      // Only the first of this user's seats gets their name, so that the narration can tell the seats apart.
      const called = seat === players.indexOf(ME) ? name.trim() : "";
      const isHere = players[seat] === ME || (isLocal && players[seat] === FRIEND);
      if (isHere) await client.join(matchId, invite, { name: called, storage });
    }
    justJoined.add(matchId);
    location.hash = link(["match", matchId]);
  };
  return (
    <form
      ref={element}
      class="panel"
      onInput={refresh}
      onSubmit={(event) => (event.preventDefault(), run(() => start(new FormData(event.currentTarget))))}
    >
      <h2>A table for {game.title}</h2>
      <div class="fields">
        <NameField name={name} onName={setName} />
        <label>
          Seats
          <select value={seats} onChange={(event) => setSeats(Number(event.currentTarget.value))}>
            {game.seatCounts.map((count) => (
              <option>{count}</option>
            ))}
          </select>
        </label>
        {!isLocal && (
          <label>
            Clock
            <select name="clock">
              {Object.keys(CLOCKS).map((clock) => (
                <option>{clock}</option>
              ))}
            </select>
          </label>
        )}
      </div>
      <FileFields game={game} seats={seats} />
      <div class="fields">
        {Array.from({ length: seats }, (_, seat) => (
          <PlayerChoice key={seat} seat={seat} />
        ))}
      </div>
      {!isLocal && (
        <label class="switch">
          <input type="checkbox" name="private" />
          Private: unlisted, and watched only by link
        </label>
      )}
      <OptionFields game={game} terms={terms} />
      <SeatWarning />
      <Problem error={error} rules={game.rules} />
      <button class="primary" disabled={busy}>
        Start the match
      </button>
      <OtherTerms game={game} terms={terms} />
    </form>
  );
}

function PlayerChoice({ seat }: { seat: number }) {
  const { bots, isLocal } = useServer();
  const [player, setPlayer] = useState(seat ? (bots.find((bot) => bot === "greedy") ?? FRIEND) : ME);
  return (
    <label class="inline">
      <Gnome seat={seat} />
      <select
        name="player"
        aria-label={`Seat ${seat}`}
        value={player}
        onChange={(event) => setPlayer(event.currentTarget.value)}
      >
        <option value={ME}>Me</option>
        <option value={FRIEND}>{isLocal ? "A friend, on this screen" : "A friend, by link"}</option>
        {bots.map((bot) => (
          <option value={bot}>Bot: {bot}</option>
        ))}
      </select>
    </label>
  );
}
