/** Shows a tournament's standings and matches, and updates them as results come in. */

import { useState } from "preact/hooks";
import {
  TournamentStatus,
  type Standing,
  type Tournament,
  type TournamentMatch,
} from "gnome-rules-client/api/v1/tournament";
import { TournamentService } from "gnome-rules-client/api/v1/tournament_service";
import { link } from "../app/route";
import { useServer } from "../app/server";
import { useTask, useTitle, useVisible } from "../ui/hooks";
import { Pending } from "../ui/Problem";
import { percent, spoken, titled } from "../ui/words";
import "./standings.css";

const ROWS = 100;

export function StandingsPage({ tournamentId }: { tournamentId: string }) {
  const { client, games } = useServer();
  const [tournament, setTournament] = useState<Tournament | undefined>(undefined);
  const [top, setTop] = useState(ROWS);
  const visible = useVisible();
  const error = useTask(
    async (signal) => {
      if (!visible) return;
      const responses = client.follow(
        TournamentService.method.watchStandings,
        () => ({ tournamentId, top }),
        {
          signal,
        },
      );
      for await (const { kind } of responses) if (kind.case === "tournament") setTournament(kind.value);
    },
    [visible, top],
  );
  useTitle(tournament?.name ?? "Standings");
  if (error || !tournament) return <Pending error={error} />;
  const { name, format, round, rounds, matchesPlayed, matchesPlanned, status, sprt, rulings } = tournament;
  return (
    <div class="standings">
      <header class="stack">
        <div class="row">
          <h1>{name}</h1>
          <span class="tag lit">{spoken(TournamentStatus[status])}</span>
        </div>
        <p>
          {games.find(({ id }) => id === tournament.game)?.title ?? tournament.game} · {format} · round{" "}
          {round} of {rounds} · {matchesPlayed} of {matchesPlanned} matches · as of log entry {tournament.seq}
        </p>
        <progress aria-label="Matches played" value={matchesPlayed} max={matchesPlanned} />
        {tournament.commitment && (
          <p class="seal">
            Sealed with the commitment <code>{tournament.commitment}</code>.{" "}
            {tournament.beacon ? `The beacon is “${tournament.beacon}”.` : "It is waiting for its beacon."}
          </p>
        )}
        {sprt && (
          <p>
            Sequential test: <b>{sprt.verdict}</b>, at {sprt.llr.toFixed(2)} between {sprt.lower.toFixed(2)}{" "}
            and {sprt.upper.toFixed(2)}
          </p>
        )}
      </header>
      <section class="panel" aria-label="Standings">
        <Ranking tournament={tournament} />
        <small>
          <span class="bars">Bars are 95% intervals.</span> The columns after the rating break ties, in order.
        </small>
        {tournament.standings.length < tournament.entrants && (
          <button onClick={() => setTop(top * 5)}>Show more</button>
        )}
      </section>
      <div class="stack">
        <section class="panel" aria-label="Matches">
          <h2>Latest matches</h2>
          <ul class="listing">
            {tournament.matches.toReversed().map((match) => (
              <MatchRow key={match.number} match={match} />
            ))}
          </ul>
        </section>
        {rulings.length > 0 && (
          <section class="panel" aria-label="Rulings">
            <h2>Rulings</h2>
            {rulings.map(({ seq, kind, subject, reason, change }) => (
              <p key={seq} class="ruling">
                <b>{titled(kind)}</b> {subject} <small>{reason}</small>
                {change && <small class="change">{change}</small>}
              </p>
            ))}
          </section>
        )}
      </div>
    </div>
  );
}

function Ranking({ tournament: { standings, tiebreaks } }: { tournament: Tournament }) {
  return (
    <div class="sideways" tabindex={0}>
      <table>
        <thead>
          <tr>
            {["Rank", "Entrant", "Points", "Won", "Win rate", "Rating", ...tiebreaks].map((heading) => (
              <th scope="col">{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {standings.map((standing) => (
            <Row key={standing.name} standing={standing} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Row({ standing }: { standing: Standing }) {
  const { rank, name, status, points, wins, played, winRate, winRateLow: low, winRateHigh: high } = standing;
  const brief = (figure: number) => Number(figure.toFixed(2));
  return (
    <tr>
      <td>
        <b class="medal" data-rank={played ? rank : undefined}>
          {rank}
        </b>
      </td>
      <th scope="row" class="name">
        {name} {status !== "active" && <span class="tag">{status}</span>}
      </th>
      <td>
        <b>{brief(points)}</b>
      </td>
      <td>
        {brief(wins)} <small>of {played}</small>
      </td>
      <td title={`${percent(low)} to ${percent(high)}`}>
        {percent(winRate)}
        <svg
          class="interval"
          viewBox="-5 -6 110 12"
          role="img"
          aria-label={`from ${percent(low)} to ${percent(high)}`}
        >
          <path d="M0 0h100" stroke="#eee2c4" />
          <path d={`M${low * 100} 0H${high * 100}`} stroke="#8fc267" />
          <circle cx={winRate * 100} r="4.5" fill="#1f5a2c" />
        </svg>
      </td>
      <td>
        {standing.rating.toFixed(1)} <small>± {standing.ratingSigma.toFixed(1)}</small>
      </td>
      {standing.tiebreaks.map((figure) => (
        <td>{brief(figure)}</td>
      ))}
    </tr>
  );
}

function MatchRow({
  match: { number, matchId, status, names, ranks, scores, forfeits },
}: {
  match: TournamentMatch;
}) {
  const playing = status === "playing";
  const notes = [status !== "finished" && status, ...forfeits.map(({ seat }) => `${names[seat]} forfeits`)];
  return (
    <li>
      <span class="name">
        {names.map((name, seat) => {
          const text = `${name}\u00a0${scores[seat] ?? ""}`.trim();
          return [seat > 0 && ", ", ranks[seat] === 1 ? <b>{text}</b> : text];
        })}
        <small>{[`Match ${number}`, ...notes].filter(Boolean).join(" · ")}</small>
      </span>
      <a href={link([playing ? "match" : "replay", matchId])}>{playing ? "Watch" : "Replay"}</a>
    </li>
  );
}
