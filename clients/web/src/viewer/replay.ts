/** Has the server verify a log, and replay it for any viewer up to its first fault. */

import { CallFailed, type Client } from "gnome-rules-client";
import type { Update } from "gnome-rules-client/api/v1/match";
import { ReplayService, type VerifyLogResponse } from "gnome-rules-client/api/v1/replay_service";
import type { ReceiptFields } from "gnome-rules-client/log";
import { drawingFor } from "../games";

export interface Replay {
  report: VerifyLogResponse;
  /** Returns the updates that the seat saw. Without a seat, it returns a spectator's. */
  updates(seat: number | undefined, signal: AbortSignal): Promise<Update[]>;
}

export interface VerifyRequest {
  log: Uint8Array<ArrayBuffer>;
  receipts: ReceiptFields[];
  hostKey: string;
}

export async function loadReplay(
  client: Client,
  verifyRequest: VerifyRequest,
  signal?: AbortSignal,
): Promise<Replay> {
  const { verifyLog, replayMatch } = ReplayService.method;
  const report = await client.call(verifyLog, verifyRequest, { signal });
  const source = { case: "log", value: verifyRequest.log } as const;
  const includeText = drawingFor(report.game).needsText;
  return {
    report,
    async updates(viewer, signal) {
      const updates: Update[] = [];
      if (!report.seats.length) return updates;
      const request = () => ({ source, viewer, includeText, afterSeq: updates.at(-1)?.seq });
      try {
        for await (const { update } of client.follow(replayMatch, request, { signal })) updates.push(update!);
      } catch (error) {
        // The stream of a faulty log ends at its fault, which the report already describes.
        if (!(report.fault && error instanceof CallFailed && error.code === "BAD_LOG")) throw error;
      }
      return updates;
    },
  };
}
