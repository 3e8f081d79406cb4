/** The lobby's list of tournaments. It is hidden on a server that has none. */

import { TournamentStatus } from "gnome-rules-client/api/v1/tournament";
import { TournamentService } from "gnome-rules-client/api/v1/tournament_service";
import { link } from "../app/route";
import { useServer } from "../app/server";
import { REFRESH_MS } from "../lobby/MatchList";
import { useLoaded, useTicks, useVisible } from "../ui/hooks";
import { counted, spoken } from "../ui/words";

export function TournamentList() {
  const { client } = useServer();
  const { value } = useLoaded(
    (signal) => client.call(TournamentService.method.listTournaments, { pageSize: 10 }, { signal }),
    [useTicks(useVisible() ? REFRESH_MS : undefined)],
  );
  if (!value?.tournaments.length) return null;
  return (
    <section class="panel" aria-label="Tournaments">
      <h2>Tournaments</h2>
      <ul class="listing">
        {value.tournaments.map(({ tournamentId, name, format, entrants, status }) => (
          <li key={tournamentId}>
            <span class="name">
              <b>{name}</b>
              <small>
                {format}, {counted(entrants, "entrant")}
              </small>
            </span>
            <span class={`tag ${status === TournamentStatus.FINISHED ? "" : "lit"}`}>
              {spoken(TournamentStatus[status])}
            </span>
            <a href={link(["tournament", tournamentId])}>Standings</a>
          </li>
        ))}
      </ul>
    </section>
  );
}
