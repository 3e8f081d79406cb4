/** Holds all that the user has given. It only grows, unless they remove something. */

import type { Client } from "gnome-rules-client";
import type { VerifyLogResponse } from "gnome-rules-client/api/v1/replay_service";
import { savedMatch } from "../app/storage";
import { readFile, type GivenFile } from "./files";
import { replayOf, verify, type Replay } from "./replay";

export interface GivenLog extends GivenFile {
  /** It is empty if the file cannot be read as a log. */
  matchId: string;
  /** The report on this file with no other evidence, if that was needed to learn its match. */
  alone?: VerifyLogResponse;
}

export interface Evidence {
  /** The first is the one that is judged and shown. */
  logs: GivenLog[];
  receiptFiles: (GivenFile & { count: number })[];
  hostKey: string;
  /** The user has removed what this browser saved for these matches. */
  withoutOwn: string[];
}

export const NO_EVIDENCE: Evidence = { logs: [], receiptFiles: [], hostKey: "", withoutOwn: [] };

/** Adds all of the files, or throws and adds none. The newest log becomes the one that is judged. */
export async function withFiles(
  client: Client,
  held: Evidence,
  files: File[],
  asReceipts: boolean,
): Promise<Evidence> {
  let { logs, receiptFiles, hostKey } = held;
  for (const each of files) {
    const file = await readFile(each, asReceipts);
    const differs = ({ bytes }: GivenFile) =>
      bytes.length !== file.bytes.length || bytes.some((byte, index) => byte !== file.bytes[index]);
    if (file.kind === "log") {
      const alone = await verify(client, { log: file.bytes });
      // By itself such a file gets a verdict. Beside a log it may be damaged receipts, which must not be lost.
      if (alone.fault?.kind === "unreadable" && (held.logs.length || files.length > 1)) {
        throw new Error(
          `${file.name}: It cannot be read as a log, receipts or a key. ${alone.fault.message}`,
        );
      }
      logs = [{ ...file, matchId: alone.matchId, alone }, ...logs.filter(differs)];
    } else if (file.kind === "receipts") {
      receiptFiles = [...receiptFiles.filter(differs), file];
    } else if (["", file.key].includes(hostKey.trim().toLowerCase())) {
      hostKey = file.key;
    } else {
      throw new Error(`${file.name}: It has another key than the one in use. Remove that one first.`);
    }
  }
  return { ...held, logs, receiptFiles, hostKey };
}

/** Returns the other logs that are held against the one that is judged. */
export function rivalLogs({ logs: [judged, ...others] }: Evidence): GivenLog[] {
  return others.filter(({ matchId }) => matchId && matchId === judged?.matchId);
}

/** A browser that played in the match has its own receipts, and the key that it saw then. */
export function ownEvidence({ logs: [judged], withoutOwn }: Evidence) {
  if (!judged || withoutOwn.includes(judged.matchId)) return { receipts: [], hostKey: "" };
  const { receipts, tickets } = savedMatch(judged.matchId);
  return { receipts, hostKey: tickets[0]?.hostKey ?? "" };
}

export async function judge(client: Client, evidence: Evidence, signal: AbortSignal): Promise<Replay> {
  const [{ bytes: log, alone }, own] = [evidence.logs[0]!, ownEvidence(evidence)];
  const receiptFiles = [...evidence.receiptFiles, ...rivalLogs(evidence)].map(({ bytes }) => bytes);
  const hostKey = evidence.hostKey.trim() || own.hostKey;
  const isAlone = !receiptFiles.length && !own.receipts.length && !hostKey;
  const report =
    (isAlone && alone) ||
    (await verify(client, { log, receipts: own.receipts, receiptFiles, hostKey }, signal));
  return replayOf(client, log, report);
}
