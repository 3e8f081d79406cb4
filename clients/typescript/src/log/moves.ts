/** What the seats vouched for: the header that each joined under, and the moves that each signed. */

import { holds, moveMessage } from "../crypto.js";
import { Found } from "./fault.js";
import type { Entry } from "./records.js";

/** The commands that leave the open prompt as it is. */
const ASIDES = ["pause", "resume", "resign", "forfeit"];

export class Moves {
  signed = 0;
  ended = false;
  readonly #keys = new Map<number, string | undefined>();
  #promptHash = "";

  constructor(private readonly headerHash: string) {}

  /** Takes the entries in order. */
  check(entry: Entry): void {
    const { seq, by, command, events, hash } = entry;
    if ((command.header_hash ?? this.headerHash) !== this.headerHash) {
      throw new Found("header", seq, `Seat ${by} joined under another header.`);
    }
    if (this.ended) throw new Found("illegal", seq, "The match was already over.");
    const joins = command.type === "join" && by !== "host";
    // A second join would swap the seat's key for another.
    if (joins && this.#keys.has(by)) throw new Found("illegal", seq, `Seat ${by} had already joined.`);
    this.#checkSignature(entry);
    if (joins) this.#keys.set(by, command.public_key);
    if (!ASIDES.includes(command.type)) this.#promptHash = hash;
    this.ended = events.some(({ type }) => type === "ended" || type === "aborted");
  }

  #checkSignature({ seq, by, command, signed }: Entry): void {
    const key = by === "host" ? undefined : this.#keys.get(by);
    if (by === "host" || !key) {
      if (signed) throw new Found("signed_move", seq, "The entry is signed, but its sender has no key.");
      return;
    }
    const quoted = command.type === "resign" ? this.headerHash : this.#promptHash;
    if (
      !signed ||
      !holds(key, moveMessage(quoted, by, signed.text), signed.signature) ||
      (command.type === "resign" && !/^[\s,]*resign[\s,]*$/i.test(signed.text))
    ) {
      throw new Found("signed_move", seq, `Seat ${by} did not sign this command.`);
    }
    this.signed += 1;
  }
}
