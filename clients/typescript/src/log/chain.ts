/** Computes a log's hashes, and finds whether its host signed them. */

import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { digest, verifies } from "../crypto.js";
import { canon } from "./json.js";
import { hex, stringField, type Log } from "./records.js";

export function seedOf({ closing }: Log): Uint8Array | undefined {
  return hex(32)(closing.seed) ? hexToBytes(stringField(closing, "seed")) : undefined;
}

/** Returns the header's hash and then each entry's. Without a seed, the entries' are taken as written. */
export function hashesOf(log: Log): string[] {
  const [seed, hashes] = [seedOf(log), [digest(utf8ToBytes(canon(log.header)))]];
  for (const { hash, ...entry } of log.entries) {
    const salt = seed && hmac(sha256, seed, utf8ToBytes(`gnome/1/salt/${hashes.length}`));
    hashes.push(salt ? digest(hexToBytes(hashes.at(-1)!), salt, utf8ToBytes(canon(entry))) : String(hash));
  }
  return hashes;
}

/** True if the chain is unbroken, and the header's host signed its end. */
export function isSigned(log: Log, hashes: string[]): boolean {
  const { header, entries, closing } = log;
  const ending = `gnome/1/end/${stringField(header, "match_id")}/${entries.length}/${hashes.at(-1)}`;
  return (
    Boolean(seedOf(log)) &&
    entries.every((entry, index) => entry.hash === hashes[index + 1]) &&
    verifies(stringField(header, "host_key"), ending, stringField(closing, "signature"))
  );
}
