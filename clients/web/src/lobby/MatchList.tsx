/** Lists the server's matches, newest first. */

import { useState } from "preact/hooks";
import { Status } from "gnome-rules-client/api/v1/match";
import { MatchService, type MatchSummary } from "gnome-rules-client/api/v1/match_service";
import { link } from "../app/route";
import { useServer } from "../app/server";
import { savedMatch } from "../app/storage";
import { useLoaded, useTicks, useVisible } from "../ui/hooks";
import { Pager } from "../ui/Pager";
import { Problem } from "../ui/Problem";
import { spoken } from "../ui/words";

export const REFRESH_MS = 5000;

export function MatchList() {
  const { client } = useServer();
  const [pages, setPages] = useState([""]);
  const request = { pageSize: 5, pageToken: pages.at(-1) };
  const { value, error } = useLoaded(
    (signal) => client.call(MatchService.method.listMatches, request, { signal }),
    [pages, useTicks(useVisible() ? REFRESH_MS : undefined)],
  );
  return (
    <section class="panel" aria-label="Matches">
      <Pager title="Matches" pages={pages} next={value?.nextPageToken} onPages={setPages} />
      <Problem error={error} />
      {value?.matches.length === 0 && <small>None yet. Yours will be the first.</small>}
      <ul class="listing">
        {value?.matches.map((match) => (
          <Row key={match.matchId} match={match} />
        ))}
      </ul>
    </section>
  );
}

function Row({ match }: { match: MatchSummary }) {
  const title = useServer().games.find(({ id }) => id === match.game)?.title ?? match.game;
  const over = match.status === Status.FINISHED || match.status === Status.ABORTED;
  const mine = !over && savedMatch(match.matchId).tickets.length > 0;
  return (
    <li>
      <span class="name">
        <b>{title}</b> <small>{match.names.map((name) => name || "open seat").join(", ")}</small>
      </span>
      <span class={`tag ${over ? "" : "lit"}`}>{spoken(Status[match.status])}</span>
      <a href={link([over ? "replay" : "match", match.matchId])}>
        {over ? "Replay" : mine ? "Resume" : "Watch"}
      </a>
    </li>
  );
}
