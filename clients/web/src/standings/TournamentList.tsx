/** The lobby's list of tournaments. It is hidden on a server that has none. */

import { useState } from "preact/hooks";
import { TournamentStatus } from "gnome-rules-client/api/v1/tournament";
import { TournamentService } from "gnome-rules-client/api/v1/tournament_service";
import { link } from "../app/route";
import { useServer } from "../app/server";
import { REFRESH_MS } from "../lobby/MatchList";
import { useLoaded, useTicks, useVisible } from "../ui/hooks";
import { Pager } from "../ui/Pager";
import { counted, spoken } from "../ui/words";

export function TournamentList() {
  const { client } = useServer();
  const [pages, setPages] = useState([""]);
  const request = { pageSize: 10, pageToken: pages.at(-1) };
  const { value } = useLoaded(
    (signal) => client.call(TournamentService.method.listTournaments, request, { signal }),
    [pages, useTicks(useVisible() ? REFRESH_MS : undefined)],
  );
  if (!value || (!value.tournaments.length && pages.length === 1)) return null;
  return (
    <section class="panel" aria-label="Tournaments">
      <Pager title="Tournaments" pages={pages} next={value.nextPageToken} onPages={setPages} />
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
