/** Hashes and signatures, in hex. Nothing here needs `crypto.subtle`, which a page served over plain http lacks. */

import * as ed25519 from "@noble/ed25519";
import { sha256, sha512 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes, hexToBytes, randomBytes, utf8ToBytes } from "@noble/hashes/utils.js";

export function digest(...parts: Uint8Array[]): string {
  return bytesToHex(sha256(concatBytes(...parts)));
}

export function randomHex(bytes: number): string {
  return bytesToHex(randomBytes(bytes));
}

/** Returns a version 4 UUID. A page served over plain http lacks `crypto.randomUUID` too. */
export function requestId(): string {
  return "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (place) => {
    const digit = randomBytes(1)[0]! % 16;
    return (place === "x" ? digit : 8 + (digit % 4)).toString(16);
  });
}

export function publicKey(privateKey: string): string {
  return bytesToHex(curve().getPublicKey(hexToBytes(privateKey)));
}

export function sign(privateKey: string, message: string): string {
  return bytesToHex(curve().sign(utf8ToBytes(message), hexToBytes(privateKey)));
}

/** Returns false, and does not throw, if the key or the signature is malformed. */
export function verifies(key: string, message: string, signature: string): boolean {
  try {
    // ZIP 215 would accept weak keys, under which anyone can sign anything.
    return curve().verify(hexToBytes(signature), utf8ToBytes(message), hexToBytes(key), { zip215: false });
  } catch {
    return false;
  }
}

export function moveMessage(promptHash: string, seat: number, text: string): string {
  return `gnome/1/move/${promptHash}/${seat}/${text}`;
}

function curve() {
  ed25519.hashes.sha512 ??= sha512;
  return { getPublicKey: ed25519.getPublicKey, sign: ed25519.sign, verify: ed25519.verify };
}
