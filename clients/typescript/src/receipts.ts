/** The host's word that an entry has a hash, and the file that such words are kept in. */

import { holds } from "./crypto.js";

/** A `gnome_api.v1.Receipt`, or any object with its fields. */
export interface ReceiptFields {
  matchId: string;
  seq: number;
  hash: string;
  signature: string;
  hostKey: string;
  /** On a join's receipt, what the seat sent. A join is not signed, so only the player can tell. */
  entropy?: string;
  publicKey?: string;
}

/** The receipt's own `matchId` and `hostKey` are only claims, so the caller says which it expects. */
export function isGenuine(
  { seq, hash, signature }: ReceiptFields,
  matchId: string,
  hostKey: string,
): boolean {
  return holds(hostKey, `gnome/1/receipt/${matchId}/${seq}/${hash}`, signature);
}

/** JSON Lines, as `gnomes verify --receipts` reads them. One such text can be appended to another. */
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
