/** A seat's credentials, and the join request that obtains them. */

import { digest, publicKey, randomHex, requestId } from "./crypto.js";

/** Holds all that is needed to take a seat again, as after a reload. It is plain JSON. Keep it secret. */
export interface Ticket {
  matchId: string;
  seat: number;
  headerHash: string;
  hostKey: string;
  token: string;
  /** It is empty if the seat does not sign its moves. */
  privateKey: string;
}

/** Browsers store this as JSON, so its keys must not change. */
export interface JoinAttempt {
  request: { requestId: string; name: string; entropy: string; headerHash: string; publicKey: string };
  hostKey: string;
  privateKey: string;
}

/** The entropy is drawn after the header has been read, so the host cannot choose its seed to suit it. */
export function newJoinAttempt(header: Uint8Array, name: string, sign: boolean): JoinAttempt {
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
