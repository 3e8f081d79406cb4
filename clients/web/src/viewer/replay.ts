/** Has the server verify a log, and replay it for any viewer up to its first fault. */

import type { MessageInitShape } from "@bufbuild/protobuf";
import { CallFailed, type Client } from "gnome-rules-client";
import type { Update } from "gnome-rules-client/api/v1/match";
import {
  ReplayService,
  type VerifyLogRequestSchema,
  type VerifyLogResponse,
} from "gnome-rules-client/api/v1/replay_service";
import { drawingFor } from "../games";

const BUSY_WAIT_MS = 500;
const MAX_BUSY_RETRIES = 240;

export interface Replay {
  report: VerifyLogResponse;
  /** Returns the updates that the seat saw. Without a seat, it returns a spectator's. */
  updates(seat: number | undefined, signal: AbortSignal): Promise<Update[]>;
}

export function verify(
  client: Client,
  request: MessageInitShape<typeof VerifyLogRequestSchema>,
  signal?: AbortSignal,
): Promise<VerifyLogResponse> {
  return whenFree(() => client.call(ReplayService.method.verifyLog, request, { signal }), signal);
}

export function replayOf(client: Client, log: Uint8Array, report: VerifyLogResponse): Replay {
  const source = { case: "log", value: log } as const;
  const includeText = drawingFor(report.game).needsText;
  return {
    report,
    async updates(viewer, signal) {
      const updates: Update[] = [];
      if (!report.seats.length) return updates;
      const request = () => ({ source, viewer, includeText, afterSeq: updates.at(-1)?.seq });
      const read = async () => {
        for await (const { update } of client.follow(ReplayService.method.replayMatch, request, { signal }))
          updates.push(update!);
      };
      try {
        await whenFree(read, signal);
      } catch (error) {
        // The stream of a faulty log ends at its fault, which the report already describes.
        if (!(report.fault && error instanceof CallFailed && error.code === "BAD_LOG")) throw error;
      }
      return updates;
    },
  };
}

/** A server checks only a few logs at once, so people who open one link together must take turns. */
async function whenFree<T>(call: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  for (let retries = 0; ; retries++) {
    try {
      return await call();
    } catch (error) {
      const isBusy = error instanceof CallFailed && error.code === "TOO_MANY";
      if (!isBusy || retries === MAX_BUSY_RETRIES) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, BUSY_WAIT_MS * (0.5 + Math.random())));
    signal?.throwIfAborted();
  }
}
