/** Does the I/O that the Python side cannot: it loads and saves matches, tells the time, and schedules bots. */

import { digest } from "../../typescript/src/crypto";
import type { Call, Page, Runtime } from "../../typescript/src/local/protocol";
import type { Saved, Store } from "./store";

/** This is `Host.answer` of `gnome_local/host.py`, which takes and returns JSON. */
export type Answer = (call: string) => string;

interface Result {
  page: Page;
  botToMove?: boolean;
  /** The match, if it must be saved before the page is given out. */
  changed?: Saved;
}

export class Host implements Runtime {
  readonly #playingBots = new Set<string>();
  /** A match whose bot failed is given up until the next start, and its streams end with the error. */
  readonly #botErrors = new Map<string, unknown>();

  constructor(
    private readonly answer: Answer,
    private readonly store: Store,
    private readonly onChange: (matchId: string) => void,
  ) {}

  async call(call: Call): Promise<Page> {
    const matchId = matchIdOf(call);
    // A bot that was interrupted by a reload goes on as soon as anyone asks about its match.
    const { page, botToMove } = await this.#commit(matchId, call);
    if (page.idle && this.#botErrors.has(matchId)) throw this.#botErrors.get(matchId);
    if (botToMove) void this.#playBots(matchId);
    return page;
  }

  /** If another call or another tab has changed the match meanwhile, the call is decided again. */
  async #commit(matchId: string, call: Call): Promise<Result> {
    for (;;) {
      const saved = matchId ? await this.store.get(matchId) : undefined;
      const isRematch = call.method === "Rematch";
      const previous = isRematch ? await this.store.get(String(call.request.matchId ?? "")) : undefined;
      const summaries = call.method === "ListMatches" ? await this.store.summaries() : [];
      const input = { ...call, matchId, saved, previous, summaries, now: Date.now() };
      const answer: Result = JSON.parse(this.answer(JSON.stringify(input, wellFormed)));
      if (!answer.changed) return answer;
      if (await this.store.replace(saved, answer.changed)) {
        this.onChange(matchId);
        return answer;
      }
    }
  }

  async #playBots(matchId: string): Promise<void> {
    if (this.#playingBots.has(matchId) || this.#botErrors.has(matchId)) return;
    this.#playingBots.add(matchId);
    try {
      // Other calls get their turn before each move.
      do await new Promise((resolve) => setTimeout(resolve));
      while ((await this.#commit(matchId, { method: "PlayBot", request: {}, token: "" })).botToMove);
    } catch (error) {
      this.#botErrors.set(matchId, error);
      this.onChange(matchId);
    } finally {
      this.#playingBots.delete(matchId);
    }
  }
}

/** Half of a surrogate pair becomes U+FFFD, as it does on its way to a server. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}

/** A new match's id follows from its request's id, or from the match that it repeats, so a retry finds it. */
function matchIdOf({ method, request }: Call): string {
  const derived = (text: string) => digest(new TextEncoder().encode(text)).slice(0, 32);
  if (method === "CreateMatch") return derived(String(request.requestId));
  if (method === "Rematch") return derived(`rematch/${request.matchId}`);
  return String(request.matchId ?? "");
}
