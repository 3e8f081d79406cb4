/** Lists the matches in which this browser holds a seat, starting with those that are waiting for it. */

import { useRef, useState } from "preact/hooks";
import { CallFailed, type Client } from "gnome-rules-client";
import { Status, type Snapshot } from "gnome-rules-client/api/v1/match";
import { link } from "../app/route";
import { useServer } from "../app/server";
import { savedMatch, seatedMatchIds } from "../app/storage";
import { gameIdOf } from "../games";
import { useLoaded, useTicks, useTitle, useVisible } from "../ui/hooks";
import { spoken } from "../ui/words";
import { REFRESH_MS } from "./MatchList";

const HIDDEN_REFRESH_MS = 30_000;
const MAX_MATCHES = 30;
const FIRST_SHOWN = 4;

interface Mine {
  matchId: string;
  snapshot: Snapshot;
  /** The seat that is to move, if this browser holds it. Otherwise it is the first that the browser holds. */
  seat: number;
}

export function MyMatches() {
  const { client } = useServer();
  const [showsAll, setShowsAll] = useState(false);
  const known = useRef<Mine[]>([]);
  const { value: matches = [] } = useLoaded(
    async (signal) => {
      const found = await Promise.all(
        seatedMatchIds()
          .slice(0, MAX_MATCHES)
          .map(
            (id) =>
              known.current.find((old) => old.matchId === id && isOver(old)) ?? load(client, id, signal),
          ),
      );
      return found.flatMap((each) => each ?? []).sort((a, b) => urgency(b) - urgency(a));
    },
    [useTicks(useVisible() ? REFRESH_MS : HIDDEN_REFRESH_MS)],
  );
  known.current = matches;
  const due = matches.filter(isMyTurn).length;
  useTitle(due ? `Your turn (${due})` : "");
  if (!matches.length) return null;
  const shown = showsAll ? matches : matches.slice(0, Math.max(FIRST_SHOWN, due));
  return (
    <section class="panel my-matches" aria-label="My matches">
      <div class="row">
        <h2 class="grow">My matches</h2>
        {shown.length < matches.length && (
          <button class="small" onClick={() => setShowsAll(true)}>
            Show all {matches.length}
          </button>
        )}
      </div>
      <ul class="listing">
        {shown.map((match) => (
          <Row key={match.matchId} match={match} />
        ))}
      </ul>
    </section>
  );
}

function Row({ match }: { match: Mine }) {
  const { matchId, snapshot, seat } = match;
  const game = useServer().games.find(({ id }) => id === gameIdOf(snapshot));
  const { seatedAt } = savedMatch(matchId);
  const names = snapshot.players.map(({ name, joined }) => (joined ? name : "open seat"));
  return (
    <li>
      <span class="name">
        <b>{game?.title}</b>{" "}
        <small>
          {seatedAt && `${new Date(seatedAt).toLocaleDateString(undefined, { dateStyle: "medium" })} · `}
          {names.join(", ")}
        </small>
      </span>
      <span class={`tag ${isMyTurn(match) ? "lit" : ""}`}>{standing(match)}</span>
      <a href={link(["match", matchId], { seat })}>Open</a>
    </li>
  );
}

/** Returns undefined if the server refuses, as it does for a match that has been deleted. */
async function load(client: Client, matchId: string, signal: AbortSignal): Promise<Mine | undefined> {
  const { tickets } = savedMatch(matchId);
  try {
    const snapshot = (await client.getMatch(matchId, { token: tickets[0]!.token, signal })).snapshot!;
    const { seat } = tickets.find((each) => each.seat === snapshot.prompt?.seat) ?? tickets[0]!;
    return { matchId, snapshot, seat };
  } catch (error) {
    if (error instanceof CallFailed) return undefined;
    throw error;
  }
}

function standing(match: Mine): string {
  const { outcome, status } = match.snapshot;
  if (outcome) return outcome.winners.includes(match.seat) ? "you won" : "you did not win";
  return isMyTurn(match) ? "your turn" : spoken(Status[status]);
}

function urgency(match: Mine): number {
  if (isMyTurn(match)) return 2;
  return isOver(match) ? 0 : 1;
}

function isMyTurn({ snapshot: { prompt, players }, seat }: Mine): boolean {
  return prompt?.seat === seat && !players[seat]!.conceded;
}

function isOver({ snapshot: { status } }: Mine): boolean {
  return status === Status.FINISHED || status === Status.ABORTED;
}
