/** Decides whether the page answers for the player, and how long it waits before it does. */

import { useState } from "preact/hooks";
import type { Snapshot } from "gnome-rules-client/api/v1/match";
import { isAgainstBots, savedJson, setting, storage } from "../app/storage";
import { SETTLE_MS } from "./guard";

/** Against bots, the wait only has to let the player read what is being played. */
const READING_MS = 900;
/** These thinking times stand in for the player's own, and are pushed out by them one by one. */
const FIRST_GUESSES_MS = [1200, 1600, 2000, 2500, 3200, 4200, 6500];
const MAX_SAMPLES = 12;
const MAX_THINKING_MS = 30_000;

export type Automation = ReturnType<typeof useAutomation>;

/** The setting is kept twice, since it is on by default against bots and off among people. */
export function useAutomation(matchId: string, seat: number | undefined, pace: number) {
  const [amongPeople] = useState(() => !isAgainstBots(matchId, seat));
  const saved = setting(amongPeople ? "automatic-with-people" : "automatic-with-bots");
  const [isOn, setOn] = useState(() => (saved.get() || (amongPeople ? "off" : "on")) === "on");
  return { amongPeople, pace, isOn, turn: (on: boolean) => (saved.set(on ? "on" : "off"), setOn(on)) };
}

/** Notes how long the player took over a real choice. */
export function noteThinking(kind: string, ms: number): void {
  if (ms > MAX_THINKING_MS) return;
  storage.setItem(keyOf(kind), JSON.stringify([...thinkingTimes(kind), Math.round(ms)].slice(-MAX_SAMPLES)));
}

/**
 * A quick pass would tell the other seats that the player holds no card to block with. So among people the
 * wait is drawn from the times that this player lately took over real choices at the same kind of prompt.
 */
export function automaticDelayMs({ prompt, clocks }: Snapshot, { amongPeople, pace }: Automation): number {
  const times = thinkingTimes(prompt!.kind);
  const drawn = times[Math.floor(Math.random() * times.length)]! * (0.8 + 0.4 * Math.random());
  const wanted = amongPeople ? Math.max(SETTLE_MS, drawn) : READING_MS * pace;
  const left = clocks && prompt!.deadline ? Number(prompt!.deadline - clocks.serverTime) : Infinity;
  return Math.min(wanted, left / 4);
}

function thinkingTimes(kind: string): number[] {
  const saved = savedJson(keyOf(kind));
  return Array.isArray(saved) && saved.length ? saved : FIRST_GUESSES_MS;
}

function keyOf(kind: string): string {
  return `gnomes/thinking/${kind}`;
}
