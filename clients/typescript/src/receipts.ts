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
  /** What the host says that it received from the seat. An older server sends none of these three. */
  command?: string;
  commandSignature?: string;
  /** The signature of the log's closing line, if the entry ended the match. */
  endSignature?: string;
}

/** The receipt's own `matchId` and `hostKey` are only claims, so the caller says which it expects. */
export function isGenuine(
  { seq, hash, signature }: ReceiptFields,
  matchId: string,
  hostKey: string,
): boolean {
  return verifies(hostKey, `gnome/1/receipt/${matchId}/${seq}/${hash}`, signature);
}

export function signsCommand(receipt: ReceiptFields, matchId: string, hostKey: string): boolean {
  const { seq, hash, command, commandSignature = "" } = receipt;
  return verifies(hostKey, `gnome/1/command/${matchId}/${seq}/${hash}/${command}`, commandSignature);
}

export function signsEnding(receipt: ReceiptFields, matchId: string, hostKey: string): boolean {
  const { seq, hash, endSignature = "" } = receipt;
  return verifies(hostKey, `gnome/1/end/${matchId}/${seq}/${hash}`, endSignature);
}

/** True if the host made every signature that the receipt has. */
export function isWhollyGenuine(receipt: ReceiptFields, matchId: string, hostKey: string): boolean {
  return (
    isGenuine(receipt, matchId, hostKey) &&
    (!(receipt.command || receipt.commandSignature) || signsCommand(receipt, matchId, hostKey)) &&
    (!receipt.endSignature || signsEnding(receipt, matchId, hostKey))
  );
}

/** Returns JSON Lines for `gnomes verify --receipts`. One result can be appended to another. */
export function receiptFile(receipts: Iterable<ReceiptFields>): string {
  return Array.from(receipts, (receipt) => {
    const line = {
      match_id: receipt.matchId,
      seq: receipt.seq,
      hash: receipt.hash,
      signature: receipt.signature,
      host_key: receipt.hostKey,
      entropy: receipt.entropy,
      public_key: receipt.publicKey,
      command: receipt.command || undefined,
      command_signature: receipt.commandSignature || undefined,
      end_signature: receipt.endSignature || undefined,
    };
    return `${JSON.stringify(line)}\n`;
  }).join("");
}
