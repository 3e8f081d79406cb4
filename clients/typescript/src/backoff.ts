/** Exponential backoff with jitter, which gives up when failures have lasted too long. */

import { Code } from "@connectrpc/connect";
import type { ConnectionTracker } from "./connection.js";
import { failureOf } from "./errors.js";

const FIRST_WAIT_MS = 40;
const MAX_WAIT_MS = 1000;

/** Each call or stream has its own. */
export class Backoff {
  #failingSince: number | undefined;
  #waitMs = FIRST_WAIT_MS;

  constructor(
    private readonly limitMs: number,
    private readonly connection: ConnectionTracker,
    private readonly signal?: AbortSignal,
  ) {}

  /** Call this whenever the server answers. */
  reset(): void {
    this.connection.answered(this);
    this.#failingSince = undefined;
    this.#waitMs = FIRST_WAIT_MS;
  }

  /** Waits until the next retry is due, or throws if there should be none. */
  async waitAfter(error: unknown): Promise<void> {
    this.signal?.throwIfAborted();
    const failure = failureOf(error);
    if (failure.status !== Code.Unavailable) {
      this.reset();
      throw failure;
    }
    if (performance.now() - (this.#failingSince ?? performance.now()) >= this.limitMs) throw failure;
    this.connection.failed(this);
    this.#failingSince ??= performance.now();
    await new Promise((resolve) => setTimeout(resolve, (this.#waitMs * (1 + Math.random())) / 2));
    this.#waitMs = Math.min(2 * this.#waitMs, MAX_WAIT_MS);
    this.signal?.throwIfAborted();
  }
}
