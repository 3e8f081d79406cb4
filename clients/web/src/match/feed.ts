/** Receives a live match's updates, and releases them to the screen at the chosen pace. */

import { useEffect, useRef, useState } from "preact/hooks";
import type { Snapshot, Update } from "gnome-rules-client/api/v1/match";
import { useServer } from "../app/server";
import { savedMatch } from "../app/storage";
import { drawingFor, gameIdOf } from "../games";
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
        includeText: drawingFor(gameIdOf(opening)).needsText,
      };
      // A seat's own stream also saves the host's signature on the ending.
      const ticket = savedMatch(matchId).tickets.find((each) => each.token === token);
      for await (const update of ticket
        ? client.rejoin(ticket).watch(options)
        : client.watch(matchId, options)) {
        const last = updates.at(-1);
        if (last?.seq === update.seq) updates[updates.length - 1] = { ...update, events: last.events };
        else updates.push(update);
        if (update.seq >= opening.seq) setNewest({ snapshot: update.snapshot!, at: performance.now() });
      }
    },
    [visible],
  );
  // A hidden tab has no stream, so it polls in order to show "Your move" in its title.
  const polls = useTicks(!visible && token && !newest.snapshot.outcome ? HIDDEN_POLL_MS : undefined);
  const polled = useLoaded(
    async (signal) => (visible ? undefined : (await client.getMatch(matchId, { token, signal })).snapshot),
    [polls, visible],
  );
  return {
    updates,
    newest,
    error,
    isYourMove: Boolean((polled.value ?? newest.snapshot).prompt?.choices.length),
  };
}

/** Bots answer at once, so their moves are shown one by one. Entries up to `after` are shown without delay. */
export function usePaced(updates: Update[], after: number, pace: Pace) {
  const [reached, setReached] = useState(after);
  const last = updates.at(-1);
  // Animations are skipped while the viewer's own clock is running.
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
  return drawingFor(gameIdOf(snapshot!)).lingerMs(events);
}
