/** Lists a tournament's matches, newest first, a page at a time. */

import { useState } from "preact/hooks";
import type { Tournament, TournamentMatch } from "gnome-rules-client/api/v1/tournament";
import { TournamentService } from "gnome-rules-client/api/v1/tournament_service";
import { link } from "../app/route";
import { useServer } from "../app/server";
import { useLoaded } from "../ui/hooks";
import { Pager } from "../ui/Pager";
import { Problem } from "../ui/Problem";

/** The server sends at most this many matches that have ended. */
const PAGE_SIZE = 20;

export function Matches({ tournament }: { tournament: Tournament }) {
  const { client } = useServer();
  const [pages, setPages] = useState([0]);
  const request = { tournamentId: tournament.tournamentId, top: 1, beforeMatch: pages.at(-1) };
  const { value: older, error } = useLoaded(
    async (signal) =>
      request.beforeMatch
        ? client.call(TournamentService.method.getTournament, request, { signal })
        : undefined,
    [pages, tournament.rulings.length],
  );
  const { matches } = (request.beforeMatch && older?.tournament) || tournament;
  const ended = matches.filter(({ status }) => status !== "playing");
  const next = ended.length === PAGE_SIZE && ended[0]!.number > 1 ? ended[0]!.number : undefined;
  return (
    <section class="panel" aria-label="Matches">
      <Pager title="Matches" pages={pages} next={next} onPages={setPages} />
      <Problem error={error} />
      <ul class="listing">
        {matches.toReversed().map((match) => (
          <Row key={match.number} match={match} />
        ))}
      </ul>
    </section>
  );
}

function Row({ match }: { match: TournamentMatch }) {
  const { number, matchId, status, names, ranks, scores, forfeits, hidden } = match;
  const playing = status === "playing";
  const notes = [
    status !== "finished" && status,
    ...forfeits.map(({ seat }) => `${names[seat]} forfeits`),
    hidden && "hidden until all on its seed have ended",
  ];
  return (
    <li>
      <span class="name">
        {names.map((name, seat) => {
          const text = <bdi>{`${name}\u00a0${scores[seat] ?? ""}`.trim()}</bdi>;
          return [seat > 0 && "\u00a0· ", ranks[seat] === 1 ? <b>{text}</b> : text];
        })}
        <small>{[`Match ${number}`, ...notes].filter(Boolean).join(" · ")}</small>
      </span>
      {!hidden && <a href={link([playing ? "match" : "replay", matchId])}>{playing ? "Watch" : "Replay"}</a>}
    </li>
  );
}
