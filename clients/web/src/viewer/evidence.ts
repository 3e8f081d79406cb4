/** What the viewer shows: a verdict, and the match through anyone's eyes as far as it is sound. */

import { CallFailed, type Client } from "gnome-rules-client";
import type { Update } from "gnome-rules-client/api/v1/match";
import { ReplayService, type VerifyLogResponse } from "gnome-rules-client/api/v1/replay_service";
import type { ReceiptFields } from "gnome-rules-client/log";

export interface Evidence {
  report: VerifyLogResponse;
  /** For a seat, or without one for a spectator. */
  updates(seat: number | undefined, signal: AbortSignal): Promise<Update[]>;
}

export interface Exhibit {
  log: Uint8Array<ArrayBuffer>;
  receipts: ReceiptFields[];
  hostKey: string;
}

export async function examine(client: Client, exhibit: Exhibit, signal?: AbortSignal): Promise<Evidence> {
  const { verifyLog, replayMatch } = ReplayService.method;
  const report = await client.call(verifyLog, exhibit, { signal });
  const source = { case: "log", value: exhibit.log } as const;
  return {
    report,
    async updates(viewer, signal) {
      const updates: Update[] = [];
      if (!report.seats.length) return updates;
      const request = () => ({ source, viewer, afterSeq: updates.at(-1)?.seq });
      try {
        for await (const { update } of client.follow(replayMatch, request, { signal })) updates.push(update!);
      } catch (error) {
        // The stream of a faulty log ends at its fault, which the report already tells.
        if (!(report.fault && error instanceof CallFailed && error.code === "BAD_LOG")) throw error;
      }
      return updates;
    },
  };
}
