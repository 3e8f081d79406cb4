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

/**
 * Accepts exactly what libsodium does, so that a signature that satisfies a browser also satisfies an arbiter.
 * The library's own `verify` multiplies by the cofactor, and so accepts more. Returns false, and does not
 * throw, if the key or the signature is malformed.
 */
export function verifies(key: string, message: string, signature: string): boolean {
  const { Point } = ed25519;
  try {
    if (signature.length !== 128) return false;
    const [A, R] = [Point.fromHex(key), Point.fromHex(signature.slice(0, 64))]; // These refuse a second spelling.
    const S = littleEndian(hexToBytes(signature.slice(64)));
    const order = Point.CURVE().n;
    if (S >= order || A.isSmallOrder() || R.isSmallOrder()) return false;
    const k = littleEndian(sha512(concatBytes(R.toBytes(), A.toBytes(), utf8ToBytes(message)))) % order;
    return Point.BASE.multiplyUnsafe(S).equals(R.add(A.multiplyUnsafe(k)));
  } catch {
    return false;
  }
}

/** True if a private key can give this key, which is what libsodium calls a valid point. */
export function isPublicKey(key: string): boolean {
  try {
    const point = ed25519.Point.fromHex(key);
    return !point.isSmallOrder() && point.isTorsionFree();
  } catch {
    return false;
  }
}

export function moveMessage(promptHash: string, seat: number, text: string): string {
  return `gnome/1/move/${promptHash}/${seat}/${text}`;
}

function curve() {
  ed25519.hashes.sha512 ??= sha512;
  return { getPublicKey: ed25519.getPublicKey, sign: ed25519.sign };
}

function littleEndian(bytes: Uint8Array): bigint {
  return bytes.reduceRight((number, byte) => (number << 8n) | BigInt(byte), 0n);
}
