/** Reads a match from inside the page or from a file beside it, as offline_viewer.py wrote them. */

import { fromBinary } from "@bufbuild/protobuf";
import { base64Decode, BinaryReader } from "@bufbuild/protobuf/wire";
import { UpdateSchema } from "gnome-rules-client/api/v1/match";
import { VerifyLogResponseSchema } from "gnome-rules-client/api/v1/replay_service";
import type { Replay } from "./replay";

/** It is undefined if a server sent the page, and empty if the data is in files beside it. */
export const offlineData = document.getElementById("offline")?.textContent ?? undefined;

export async function offlineReplay(name: string): Promise<Replay> {
  const packed = new Blob([base64Decode(offlineData || (await fromFile(name))) as Uint8Array<ArrayBuffer>]);
  const bytes = await new Response(
    packed.stream().pipeThrough(new DecompressionStream("gzip")),
  ).arrayBuffer();
  const messages = [];
  for (const reader = new BinaryReader(new Uint8Array(bytes)); reader.pos < reader.len;) {
    reader.tag();
    messages.push(reader.bytes());
  }
  // After the report, each entry has one update for the spectator and then one for each seat.
  const [first, ...updates] = messages;
  const report = fromBinary(VerifyLogResponseSchema, first!);
  const viewers = report.seats.length + 1;
  return {
    report,
    updates: async (seat = -1) =>
      updates
        .filter((_, index) => index % viewers === seat + 1)
        .map((each) => fromBinary(UpdateSchema, each)),
  };
}

/** A page opened from disk may not fetch other files, but it may load them as scripts. */
function fromFile(name: string): Promise<string> {
  return new Promise((resolve, reject) => {
    if (!/^[\w-][\w.-]*$/.test(name)) throw new Error("This link names no match. Pick one in index.html.");
    const src = `replays/${name}.js`;
    const missing = () => reject(new Error(`${src} is missing or damaged. It belongs beside this page.`));
    Object.assign(window, { gnomesReplay: resolve });
    document.head.append(
      Object.assign(document.createElement("script"), { src, onload: missing, onerror: missing }),
    );
  });
}
