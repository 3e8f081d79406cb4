/** Finds what the host did to a match on its own authority. */

import type { Entry } from "./records.js";

export interface Intervention {
  seq: number;
  kind: "timeout" | "forfeit" | "pause" | "abort";
  /** The seat that was timed out or forfeited. */
  seat?: number;
  /** The host's words, unescaped. A time-out has none, unless it forfeited the seat. */
  reason: string;
}

export function interventionIn({ seq, command, events }: Entry): Intervention | undefined {
  const kind = command.type;
  if (kind !== "timeout" && kind !== "forfeit" && kind !== "pause" && kind !== "abort") return undefined;
  const event = (type: string) => events.find((each) => each.type === type);
  const [seat, reason] =
    kind === "timeout"
      ? [event("timed_out")?.seat, event("forfeited")?.reason]
      : [command.seat, command.reason];
  return {
    seq,
    kind,
    ...(typeof seat === "number" && { seat }),
    reason: typeof reason === "string" ? reason : "",
  };
}
