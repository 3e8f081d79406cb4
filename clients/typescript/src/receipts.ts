/** A receipt is the host's signed statement of an entry's hash. This module checks and writes receipts. */

import { verifies } from "./crypto.js";

/** A `gnome_api.v1.Receipt`, or any object with its fields. */
export interface ReceiptFields {
  matchId: string;
  seq: number;
  hash: string;
  signature: string;
  hostKey: string;
  /** A join's receipt notes what the seat sent. A join is not signed, so only the player knows that. */
  entropy?: string;
  publicKey?: string;
}

/** The receipt's own `matchId` and `hostKey` are only claims, so the caller says which it expects. */
export function isGenuine(
  { seq, hash, signature }: ReceiptFields,
  matchId: string,
  hostKey: string,
): boolean {
  return verifies(hostKey, `gnome/1/receipt/${matchId}/${seq}/${hash}`, signature);
}

/** Returns JSON Lines for `gnomes verify --receipts`. One result can be appended to another. */
export function receiptFile(receipts: Iterable<ReceiptFields>): string {
  return Array.from(receipts, ({ matchId, seq, hash, signature, hostKey, entropy, publicKey }) => {
    const line = {
      match_id: matchId,
      seq,
      hash,
      signature,
      host_key: hostKey,
      entropy,
      public_key: publicKey,
    };
    return `${JSON.stringify(line)}\n`;
  }).join("");
}
