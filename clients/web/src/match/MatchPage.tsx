/** Shows a live match, from a seat or as a spectator. */

import { useEffect, useMemo, useState } from "preact/hooks";
import { CallFailed, type Seat, type Ticket } from "gnome-rules-client";
import { Status, type Prompt, type Snapshot } from "gnome-rules-client/api/v1/match";
import type { Rule } from "gnome-rules-client/api/v1/rules_service";
import { absolute, link, wholeParam } from "../app/route";
import { useServer } from "../app/server";
import { savedMatch, setting } from "../app/storage";
import { gameIdOf } from "../games";
import type { Turn } from "../games/game";
import { useAction, useLoaded, useTitle } from "../ui/hooks";
import { Pending, Problem } from "../ui/Problem";
import { Rulebook } from "../ui/Rules";
import { CopyField } from "../ui/export";
import { PACES, useFeed, usePaced, type Pace } from "./feed";
import { Menu } from "./Menu";
import { Narration } from "./Narration";
import { Players } from "./Players";
import { useRules } from "./rules";
import { SaveReceipts } from "./SaveReceipts";
import { Stage } from "./Stage";
import { StatusBar } from "./StatusBar";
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
  const { value, error } = useLoaded(
    (signal) => client.getMatch(matchId, { token: ticket?.token, signal }),
    [],
  );
  return value ? (
    <Live matchId={matchId} ticket={ticket} opening={value.snapshot!} header={value.header} />
  ) : (
    <Pending error={error} />
  );
}

interface LiveProps {
  matchId: string;
  ticket?: Ticket;
  opening: Snapshot;
  header: Uint8Array;
}

function Live({ matchId, ticket, opening, header }: LiveProps) {
  const { client, games, isLocal } = useServer();
  const seat = useMemo(() => ticket && client.rejoin(ticket), []);
  const [after] = useState(() => (justJoined.delete(matchId) ? 0 : opening.seq));
  const [pace, setPace] = useState(savedPace);
  const { updates, newest, isYourMove, error } = useFeed(matchId, ticket?.token, opening);
  const { index, behind, skip } = usePaced(updates, after, pace);
  const shown = (updates[index]?.seq ?? -1) >= after ? updates[index] : undefined;
  const snapshot = shown?.snapshot ?? (after || !opening.seq ? opening : undefined);
  const game = games.find(({ id }) => id === gameIdOf(opening));
  const rules = useRules(game, header);
  const turn = useTurn(seat, shown && !behind ? snapshot?.prompt : undefined, rules);
  useTitle(`${isYourMove ? "Your move · " : ""}${game?.title}`);
  if (error || !snapshot) return <Pending error={error} />;
  if (newest.snapshot.status === Status.JOINING) {
    return (
      <WaitingRoom matchId={matchId} title={game?.title} snapshot={newest.snapshot} you={ticket?.seat} />
    );
  }
  const idle = (
    <StatusBar matchId={matchId} snapshot={snapshot} you={ticket?.seat} behind={behind} onSkip={skip} />
  );
  const animate = pace !== "instant" && snapshot.seq > after;
  return (
    <Stage snapshot={snapshot} events={shown?.events ?? []} animate={animate} turn={turn} idle={idle}>
      <section class="panel">
        <h1>{game?.title}</h1>
        <Players snapshot={snapshot} you={ticket?.seat} live={newest} />
      </section>
      <Narration updates={updates} until={index} />
      {seat && <Menu prompt={turn?.prompt} play={turn?.play} />}
      <Rulebook rules={rules} />
      <details class="panel">
        <summary>This match</summary>
        <div class="stack">
          <PaceChoice pace={pace} onPace={setPace} />
          {!isLocal && (
            <>
              <small>A link for spectators</small>
              <CopyField
                label="Link for spectators"
                text={absolute(link(["match", matchId], { watch: 1 }))}
              />
            </>
          )}
          {seat && <SaveReceipts matchId={matchId} />}
          {seat && newest.snapshot.prompt && !snapshot.players[seat.ticket.seat]?.conceded && (
            <Resign seat={seat} />
          )}
        </div>
      </details>
    </Stage>
  );
}

function useTurn(seat: Seat | undefined, prompt: Prompt | undefined, rules: Rule[]): Turn | undefined {
  const action = useAction();
  const [answered, setAnswered] = useState(0);
  useEffect(action.clear, [prompt?.id]);
  if (!seat || !prompt?.choices.length || prompt.id === answered) return undefined;
  return {
    prompt,
    rules,
    refusal: action.error instanceof CallFailed && action.error.overtaken ? undefined : action.error,
    play: (move) => action.run(() => seat.submit(prompt, move).then(() => setAnswered(prompt.id))),
    preview: (move, signal) => seat.preview(move, { signal }),
  };
}

function savedPace(): Pace {
  const saved = setting("pace").get();
  return Object.hasOwn(PACES, saved) ? (saved as Pace) : "normal";
}

function PaceChoice({ pace, onPace }: { pace: Pace; onPace: (pace: Pace) => void }) {
  const choose = (chosen: string) => (setting("pace").set(chosen), onPace(chosen as Pace));
  return (
    <label class="inline">
      Pace
      <select value={pace} onChange={(event) => choose(event.currentTarget.value)}>
        {Object.keys(PACES).map((name) => (
          <option>{name}</option>
        ))}
      </select>
    </label>
  );
}

function Resign({ seat }: { seat: Seat }) {
  const { run, error } = useAction();
  const resign = () => confirm("Resign this match? It cannot be undone.") && run(() => seat.resign());
  return (
    <>
      <button onClick={resign}>Resign</button>
      <Problem error={error} />
    </>
  );
}
