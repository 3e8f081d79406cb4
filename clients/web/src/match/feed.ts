/** A live match's updates: as they arrive, and at the pace at which they are shown. */

import { useEffect, useRef, useState } from "preact/hooks";
import type { Snapshot, Update } from "gnome-rules-client/api/v1/match";
import { useServer } from "../app/server";
import { DRAWINGS, gameOf } from "../games";
import { useLoaded, useTask, useTicks, useVisible } from "../ui/hooks";

export const PACES = { slow: 1.8, normal: 1, fast: 0.4, instant: 0 };
export type Pace = keyof typeof PACES;

const HIDDEN_POLL_MS = 4000;

/** `updates` grows in place. `opening` is the match as it stood when the page opened. */
export function useFeed(matchId: string, token: string | undefined, opening: Snapshot) {
  const { client } = useServer();
  const visible = useVisible();
  const updates = useRef<Update[]>([]).current;
  const [newest, setNewest] = useState({ snapshot: opening, at: performance.now() });
  const error = useTask(
    async (signal) => {
      if (!visible) return;
      const options = {
        token,
        signal,
        afterSeq: updates.at(-1)?.seq,
        includeText: !DRAWINGS[gameOf(opening)],
      };
      for await (const update of client.watch(matchId, options)) {
        const last = updates.at(-1);
        if (last?.seq === update.seq) updates[updates.length - 1] = { ...update, events: last.events };
        else updates.push(update);
        if (update.seq >= opening.seq) setNewest({ snapshot: update.snapshot!, at: performance.now() });
      }
    },
    [visible],
  );
  // A hidden tab holds no stream, but its title should still say when it is wanted.
  const polls = useTicks(!visible && token && !newest.snapshot.outcome ? HIDDEN_POLL_MS : undefined);
  const polled = useLoaded(
    async (signal) => (visible ? undefined : (await client.getMatch(matchId, { token, signal })).snapshot),
    [polls, visible],
  );
  return {
    updates,
    newest,
    error,
    wanted: Boolean((polled.value ?? newest.snapshot).prompt?.choices.length),
  };
}

/** Bots answer at once, so their moves are let out one by one. Entries up to `after` are not waited for. */
export function usePaced(updates: Update[], after: number, pace: Pace) {
  const [reached, setReached] = useState(after);
  const last = updates.at(-1);
  // Nobody's clock should run down while they watch a show.
  const hurry = !PACES[pace] || Boolean(last?.snapshot?.prompt?.choices.length && last.snapshot.clocks);
  const index = hurry ? updates.length - 1 : updates.findLastIndex(({ seq }) => seq <= reached);
  const [shown, next] = [updates[index], updates[index + 1]];
  const since = useRef(0);
  useEffect(() => {
    since.current = performance.now();
    if (shown && shown.seq > reached) setReached(shown.seq);
  }, [shown?.seq]);
  useEffect(() => {
    if (!next) return;
    const due = (shown && shown.seq > after ? lingerMs(shown) : 0) * PACES[pace] + since.current;
    const timer = setTimeout(() => setReached(next.seq), due - performance.now());
    return () => clearTimeout(timer);
  }, [next?.seq, pace]);
  return { index, behind: updates.length - 1 - index, skip: () => setReached(last?.seq ?? 0) };
}

export function lingerMs({ events, snapshot }: Update): number {
  if (events.every(({ game }) => game.case === "common")) return 100;
  return DRAWINGS[gameOf(snapshot!)]?.lingerMs(events) ?? 700;
}
