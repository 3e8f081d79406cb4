/** Tracks whether the server can be reached, across all of a client's calls and streams. */

/**
 * The state becomes "reconnecting" when a call finds the server unavailable. It becomes "connected" only when
 * the server has answered and no call is still retrying, so a call that gives up leaves it as it is.
 */
export type Connection = "connected" | "reconnecting";

export class ConnectionTracker {
  #state: Connection = "connected";
  readonly #retrying = new Set<object>();

  constructor(private readonly onChange?: (state: Connection) => void) {}

  failed(call: object): void {
    this.#retrying.add(call);
    this.#enter("reconnecting");
  }

  answered(call: object): void {
    this.ended(call);
    if (!this.#retrying.size) this.#enter("connected");
  }

  ended(call: object): void {
    this.#retrying.delete(call);
  }

  #enter(state: Connection): void {
    if (state === this.#state) return;
    this.#state = state;
    this.onChange?.(state);
  }
}
