/** Shows a tournament's standings and matches, and updates them as results come in. */

import { useState } from "preact/hooks";
import { CallFailed } from "gnome-rules-client";
import { TournamentStatus, type Tournament } from "gnome-rules-client/api/v1/tournament";
import { TournamentService } from "gnome-rules-client/api/v1/tournament_service";
import { useServer } from "../app/server";
import { REFRESH_MS } from "../lobby/MatchList";
import { useTask, useTicks, useTitle, useVisible } from "../ui/hooks";
import { Pending } from "../ui/Problem";
import { spoken, titled } from "../ui/words";
import { Bracket } from "./Bracket";
import { Entrant, useEntrant } from "./Entrant";
import { History } from "./History";
import { Matches } from "./Matches";
import { Ranking } from "./Ranking";
import "./standings.css";

const ROWS = 100;

/** `token` is a person's, from their link. */
export function StandingsPage({ tournamentId, token }: { tournamentId: string; token: string }) {
  const { client, games } = useServer();
  const [tournament, setTournament] = useState<Tournament | undefined>(undefined);
  // A person may stand anywhere, so their page has all the rows.
  const [top, setTop] = useState(token ? 0 : ROWS);
  const visible = useVisible();
  const entrant = useEntrant(tournamentId, token);
  // The stream ends with the tournament, but a ruling may come later, so it is then opened again and again.
  const ticks = useTicks(
    visible && tournament?.status === TournamentStatus.FINISHED ? REFRESH_MS : undefined,
  );
  const error = useTask(
    async (signal) => {
      if (!visible) return;
      const request = () => ({ tournamentId, top });
      for await (const { kind } of client.follow(TournamentService.method.watchStandings, request, {
        signal,
      }))
        if (kind.case === "tournament") setTournament(kind.value);
    },
    [visible, top, ticks, entrant.name],
  );
  useTitle(`${entrant.isAwaited ? "Your match is ready · " : ""}${tournament?.name ?? "Standings"}`);
  if (error instanceof CallFailed && error.code === "NO_SUCH_TOURNAMENT" && token && !entrant.error)
    return (
      <p class="panel narrow">Your tournament has not started yet. This page will show it when it does.</p>
    );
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
          {outOf(round, rounds)} · {outOf(matchesPlayed, matchesPlanned)} matches · as of log entry{" "}
          {tournament.seq}
        </p>
        {matchesPlanned > 0 && (
          <progress aria-label="Matches played" value={matchesPlayed} max={matchesPlanned} />
        )}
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
        {token && <Entrant tournament={tournament} {...entrant} />}
      </header>
      <div class="stack">
        <section class="panel" aria-label="Standings">
          <Ranking tournament={tournament} you={entrant.name} />
          <small>
            <span class="bars">Bars are 95% intervals.</span>
            {tournament.tiebreaks.length > 0 && " The columns after the rating break ties, in order."}
          </small>
          {tournament.standings.length < tournament.entrants && (
            <button onClick={() => setTop(top * 5)}>Show more</button>
          )}
        </section>
        <Bracket rounds={tournament.explanation?.bracket ?? []} />
        <History tournament={tournament} />
        <section class="panel" aria-label="How the ranking works">
          <h2>How the ranking works</h2>
          <ul class="notes">
            {tournament.explanation?.notes.map((note) => (
              <li>{note}</li>
            ))}
          </ul>
        </section>
      </div>
      <div class="stack">
        <Matches tournament={tournament} />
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

/** A ladder with no end has no total. */
function outOf(count: number, total: number): string {
  return total ? `${count} of ${total}` : `${count}`;
}
