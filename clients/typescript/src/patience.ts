/** How long to wait after each failure, until failures have gone on for too long. */

import { Code } from "@connectrpc/connect";
import { failureOf } from "./errors.js";

const FIRST_WAIT_MS = 40;
const LONGEST_WAIT_MS = 1000;

/** For one call or stream. */
export class Patience {
  #since: number | undefined;
  #waitMs = FIRST_WAIT_MS;

  constructor(
    private readonly limitMs: number,
    /** Told when the call starts waiting for the server, and when it stops. */
    private readonly onTrouble: (troubled: boolean) => void,
    private readonly signal?: AbortSignal,
  ) {}

  restore(): void {
    if (this.#since !== undefined) this.onTrouble(false);
    this.#since = undefined;
    this.#waitMs = FIRST_WAIT_MS;
  }

  /** Throws if trying again is of no use. */
  async waitAfter(error: unknown): Promise<void> {
    this.signal?.throwIfAborted();
    const failure = failureOf(error);
    if (failure.status !== Code.Unavailable) throw failure;
    if (performance.now() - (this.#since ?? performance.now()) >= this.limitMs) throw failure;
    if (this.#since === undefined) this.onTrouble(true);
    this.#since ??= performance.now();
    await new Promise((resolve) => setTimeout(resolve, (this.#waitMs * (1 + Math.random())) / 2));
    this.#waitMs = Math.min(2 * this.#waitMs, LONGEST_WAIT_MS);
    this.signal?.throwIfAborted();
  }
}
