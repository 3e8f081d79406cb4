/** The checks of docs/log-format.md that take no game's rules, in that page's order. */

import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { digest, holds } from "../crypto.js";
import { isGenuine, type ReceiptFields } from "../receipts.js";
import { Found, VERDICTS, type Fault } from "./fault.js";
import { canon, type JsonObject } from "./json.js";
import { Moves } from "./moves.js";
import * as records from "./records.js";

export interface CheckOptions {
  /** Only those that the log's host signed for this match can make it invalid. */
  receipts?: Iterable<ReceiptFields>;
  /** The key that the host was known to have. Without it, a log rebuilt under a forger's key passes too. */
  hostKey?: string;
}

export interface Report {
  /**
   * "intact" is less than the "valid" of `gnomes verify`. The log is whole, and its signatures hold. Whether
   * its moves were legal, in time and what their signed texts say, and its dice the seed's, takes the rules.
   */
  verdict: "intact" | "invalid" | "unfinished" | "cannot_check";
  /** The first fault, or why the log cannot be checked. */
  fault?: Fault;
  matchId: string;
  entries: number;
  /** The host's key, in the report of an intact log that has one. */
  signedBy?: string;
  signedMoves: number;
  receiptsChecked: number;
}

/** Any file gets a report. */
export async function checkLog(file: Uint8Array | string, options: CheckOptions = {}): Promise<Report> {
  const report: Report = { verdict: "intact", matchId: "", entries: 0, signedMoves: 0, receiptsChecked: 0 };
  try {
    check(await records.readLog(file), [...(options.receipts ?? [])], options.hostKey?.trim(), report);
    return report;
  } catch (error) {
    if (!(error instanceof Found)) throw error;
    return { ...report, verdict: VERDICTS[error.fault.kind], fault: error.fault };
  }
}

function check(
  log: records.Log,
  receipts: ReceiptFields[],
  knownKey: string | undefined,
  report: Report,
): void {
  const [matchId, hostKey] = [word(log.header, "match_id"), word(log.header, "host_key")];
  const last = log.entries.length;
  const ours = receipts.filter((receipt) => receipt.matchId === matchId && receipt.seq >= 1);
  const genuine = new Set(ours.filter((receipt) => isGenuine(receipt, matchId, hostKey)));
  Object.assign(report, { matchId, entries: last, receiptsChecked: genuine.size });
  if (knownKey && knownKey.toLowerCase() !== hostKey) {
    throw new Found("host_key", 0, "The header does not name the key that the host was known to have.");
  }
  const moves = checkEntries(log, [...genuine]);
  report.signedMoves = moves.signed;
  const unknown = records.unknownField(log.closing, records.CLOSING, last);
  if (unknown) throw unknown;
  const ending = `gnome/1/end/${matchId}/${last}/${word(log.entries.at(-1) ?? {}, "hash")}`;
  if (
    hostKey
      ? moves.ended && !holds(hostKey, ending, word(log.closing, "signature"))
      : "signature" in log.closing
  ) {
    throw new Found("signature", last, "The closing signature is not that of the header's host.");
  }
  const strays = genuine.size === 0 && receipts.some((receipt) => !hostKey || receipt.matchId !== matchId);
  const rekeyed = ours.some((each) => !genuine.has(each) && isGenuine(each, matchId, each.hostKey));
  if (strays || (rekeyed && !knownKey)) {
    throw new Found("other_receipts", 0, "The receipts are for another match, or from another host.");
  }
  if (!moves.ended) report.verdict = "unfinished";
  else if (hostKey) report.signedBy = hostKey;
}

/** A doubt is raised only after the last entry, because an unknown field must not excuse a forgery. */
function checkEntries({ header, entries, closing }: records.Log, genuine: ReceiptFields[]): Moves {
  const seed = records.hex(32)(closing.seed) ? hexToBytes(word(closing, "seed")) : undefined;
  if (seed && digest(utf8ToBytes("gnome/1/commit"), seed) !== header.seed_commitment) {
    throw new Found("seed", 0, "The seed is not the one that the header committed to.");
  }
  let doubt = seed
    ? records.unknownField(header, records.HEADER, 0)
    : new Found("no_seed", entries.length, "The log has no closing line with a seed.");
  if (!doubt) records.checkShape(header, records.HEADER, "header", 0);
  let hash = digest(utf8ToBytes(canon(header)));
  const moves = new Moves(hash);
  const denied = genuine.filter((each) => entries[each.seq - 1]?.hash !== each.hash);
  const firstDenied = denied.reduce((first, { seq }) => Math.min(first, seq), Infinity);
  for (const [index, entry] of entries.entries()) {
    const seq = index + 1;
    if (entry.seq !== seq) throw new Found("sequence", seq, `Entry ${seq} is missing, or out of place.`);
    if (seed && (hash = link(hash, seed, seq, entry)) !== entry.hash) {
      throw new Found("chain", seq, "The entry's hash does not follow from it and those before it.");
    }
    doubt ??= records.unknownField(entry, records.ENTRY, seq);
    if (!doubt) {
      records.checkShape(entry, records.ENTRY, "entry", seq);
      moves.check(entry as records.Entry);
    }
    if (seq === firstDenied) throw new Found("receipt", seq, "The host gave a receipt for another hash.");
  }
  if (denied.length)
    throw new Found("receipt", firstDenied, "The log ends before an entry that has a receipt.");
  if (doubt) throw doubt;
  return moves;
}

function link(previous: string, seed: Uint8Array, seq: number, { hash: _, ...entry }: JsonObject): string {
  const salt = hmac(sha256, seed, utf8ToBytes(`gnome/1/salt/${seq}`));
  return digest(hexToBytes(previous), salt, utf8ToBytes(canon(entry)));
}

/** Empty unless the field is there and is text. */
function word(record: JsonObject, key: string): string {
  const value = record[key];
  return typeof value === "string" ? value : "";
}
