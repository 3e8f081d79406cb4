/** Shows a live match, from a seat or as a spectator. */

import { useMemo, useState } from "preact/hooks";
import type { Ticket } from "gnome-rules-client";
import { Status, type Snapshot } from "gnome-rules-client/api/v1/match";
import { wholeParam } from "../app/route";
import { useServer } from "../app/server";
import { saveMatch, savedMatch } from "../app/storage";
import { gameIdOf } from "../games";
import { useLoaded, useTitle } from "../ui/hooks";
import { Pending } from "../ui/Problem";
import { Rulebook } from "../ui/Rules";
import { useAutomation } from "./automatic";
import { PACES, useFeed, usePaced } from "./feed";
import { useSettling } from "./guard";
import { HowToPlay, Terms } from "./Guide";
import { Menu } from "./Menu";
import { Narration } from "./Narration";
import { Notices } from "./Notices";
import { Players } from "./Players";
import { useRules } from "./rules";
import { Stage } from "./Stage";
import { StatusBar } from "./StatusBar";
import { useTerms } from "./terms";
import { savedPace, ThisMatch } from "./ThisMatch";
import { useAnswering } from "./turn";
import { WaitingRoom } from "./WaitingRoom";

/** These matches are shown from their first entry, even if bots have already played many moves. */
export const justJoined = new Set<string>();

export function MatchPage({ matchId, params }: { matchId: string; params: URLSearchParams }) {
  const { client } = useServer();
  const ticket = useMemo(() => {
    const { tickets } = savedMatch(matchId);
    if (params.has("watch")) return undefined;
    return tickets.find(({ seat }) => seat === wholeParam(params, "seat")) ?? tickets[0];
  }, []);
  const token = ticket?.token ?? (params.get("token") || savedMatch(matchId).spectatorToken || undefined);
  const { value, error } = useLoaded(async (signal) => {
    const match = await client.getMatch(matchId, { token, signal });
    if (match.spectatorToken) saveMatch(matchId, { spectatorToken: match.spectatorToken });
    return match;
  }, []);
  return value ? (
    <Live matchId={matchId} ticket={ticket} token={token} opening={value.snapshot!} header={value.header} />
  ) : (
    <Pending error={error} />
  );
}

interface LiveProps {
  matchId: string;
  ticket?: Ticket;
  /** The seat's token, or a spectator's in a private match. */
  token?: string;
  opening: Snapshot;
  header: Uint8Array;
}

function Live({ matchId, ticket, token, opening, header }: LiveProps) {
  const { client, games } = useServer();
  const seat = useMemo(() => ticket && client.rejoin(ticket), []);
  const [after] = useState(() => (justJoined.delete(matchId) ? 0 : opening.seq));
  const [pace, setPace] = useState(savedPace);
  const { updates, newest, isYourMove, error } = useFeed(matchId, token, opening);
  const { index, behind, skip } = usePaced(updates, after, pace);
  const shown = (updates[index]?.seq ?? -1) >= after ? updates[index] : undefined;
  const snapshot = shown?.snapshot ?? (after || !opening.seq ? opening : undefined);
  const game = games.find(({ id }) => id === gameIdOf(opening));
  const rules = useRules(game, header);
  const terms = useTerms(matchId, token, newest.snapshot);
  const automation = useAutomation(matchId, ticket?.seat, PACES[pace]);
  const answering = useAnswering(seat, shown && !behind ? snapshot : undefined, rules, automation);
  const { turn } = answering;
  // On a shared screen, a second click would otherwise land on "Take seat" and show the next player's hand.
  const handover = savedMatch(matchId).tickets.length > 1 && !behind && snapshot?.prompt?.id;
  const isSettling = useSettling(turn?.prompt.id ?? (handover || Boolean(snapshot?.outcome)));
  const isLocked = isSettling || Boolean(turn && answering.isSending);
  useTitle(`${isYourMove ? "Your move · " : ""}${game?.title}`);
  if (error || !snapshot) return <Pending error={error} />;
  if (newest.snapshot.status === Status.JOINING) {
    return (
      <WaitingRoom matchId={matchId} game={game} snapshot={newest.snapshot} terms={terms} ticket={ticket} />
    );
  }
  const idle = (
    <StatusBar
      matchId={matchId}
      snapshot={snapshot}
      you={ticket?.seat}
      behind={behind}
      onSkip={skip}
      answering={answering}
    />
  );
  const animate = pace !== "instant" && snapshot.seq > after;
  return (
    <Stage
      snapshot={snapshot}
      events={shown?.events ?? []}
      animate={animate}
      turn={turn}
      idle={idle}
      isLocked={isLocked}
    >
      {ticket && <Notices matchId={matchId} you={ticket.seat} updates={updates} />}
      <section class="panel">
        <h1>{game?.title}</h1>
        <Players snapshot={snapshot} you={ticket?.seat} live={newest} />
      </section>
      {game && <HowToPlay game={game} you={ticket?.seat} />}
      <Narration updates={updates} until={index} />
      {seat && <Menu prompt={turn?.prompt} play={isLocked ? undefined : turn?.play} />}
      <details class="panel">
        <summary>Terms</summary>
        <Terms terms={terms} />
      </details>
      <Rulebook rules={rules} />
      <ThisMatch
        matchId={matchId}
        seat={seat}
        snapshot={newest.snapshot}
        pace={pace}
        onPace={setPace}
        automation={automation}
      />
    </Stage>
  );
}
