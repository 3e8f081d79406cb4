/** Checks the header that each seat joined under, and the signature of each move. */

import { verifies, moveMessage } from "../crypto.js";
import { FaultError } from "./fault.js";
import type { Entry } from "./records.js";

/** These commands leave the open prompt as it is. */
const KEEPS_PROMPT = ["pause", "resume", "resign", "forfeit"];

export class MoveChecker {
  signed = 0;
  ended = false;
  promptId = 0;
  readonly #keys = new Map<number, string | undefined>();
  #promptHash = "";

  constructor(private readonly headerHash: string) {}

  /** Call this with each entry, in order. */
  check(entry: Entry): void {
    const { seq, by, command, events, hash } = entry;
    if (command.type === "join" && (command.header_hash ?? this.headerHash) !== this.headerHash) {
      throw new FaultError("header", seq, `Seat ${by} joined under another header.`);
    }
    if (this.ended) throw new FaultError("illegal", seq, "The match was already over.");
    const joins = command.type === "join" && by !== "host";
    // A second join would swap the seat's key for another.
    if (joins && this.#keys.has(by)) throw new FaultError("illegal", seq, `Seat ${by} had already joined.`);
    this.#checkSignature(entry);
    if (joins) this.#keys.set(by, command.public_key);
    if (!KEEPS_PROMPT.includes(command.type)) [this.promptId, this.#promptHash] = [seq, hash];
    this.ended = events.some(({ type }) => type === "ended" || type === "aborted");
  }

  #checkSignature({ seq, by, command, signed }: Entry): void {
    const key = by === "host" ? undefined : this.#keys.get(by);
    if (by === "host" || !key) {
      if (signed) throw new FaultError("signed_move", seq, "The entry is signed, but its sender has no key.");
      return;
    }
    const quoted = command.type === "resign" ? this.headerHash : this.#promptHash;
    if (
      !signed ||
      !verifies(key, moveMessage(quoted, by, signed.text), signed.signature) ||
      (command.type === "resign" && !/^[\s,]*resign[\s,]*$/i.test(signed.text))
    ) {
      throw new FaultError("signed_move", seq, `Seat ${by} did not sign this command.`);
    }
    this.signed += 1;
  }
}
