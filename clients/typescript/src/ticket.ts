/** A seat's credentials, and the request that earns them. */

import { digest, publicKey, randomHex, requestId } from "./crypto.js";

/** All that is needed to take a seat again, after a reload or in another process. Plain JSON, and secret. */
export interface Ticket {
  matchId: string;
  seat: number;
  headerHash: string;
  hostKey: string;
  token: string;
  /** Empty for a seat that does not sign. */
  privateKey: string;
}

export interface Application {
  request: { requestId: string; name: string; entropy: string; headerHash: string; publicKey: string };
  hostKey: string;
  privateKey: string;
}

/** Entropy is drawn only after the header was read, so the host cannot fit its seed to it. */
export function apply(header: Uint8Array, name: string, sign: boolean): Application {
  const terms: { seed_source: string; host_key: string } = JSON.parse(new TextDecoder().decode(header));
  const privateKey = sign ? randomHex(32) : "";
  const request = {
    requestId: requestId(),
    name,
    entropy: terms.seed_source === "host" ? randomHex(32) : "",
    headerHash: digest(header),
    publicKey: privateKey && publicKey(privateKey),
  };
  return { request, hostKey: terms.host_key, privateKey };
}
