/** Makes the checks of docs/log-format.md that need no game's rules, in that page's order. */

import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { digest, verifies } from "../crypto.js";
import { isGenuine, type ReceiptFields } from "../receipts.js";
import { FaultError, VERDICTS, type Fault } from "./fault.js";
import { canon, type JsonObject } from "./json.js";
import { MoveChecker } from "./moves.js";
import * as records from "./records.js";

export interface CheckOptions {
  /** Only receipts that the log's host signed for this match can make the log invalid. */
  receipts?: Iterable<ReceiptFields>;
  /** The key that the host was known to have. Without it, a log rebuilt under a forger's key passes too. */
  hostKey?: string;
}

export interface Report {
  /**
   * "intact" means that the log is complete and its signatures verify. That is weaker than the "valid" of
   * `gnomes verify`, which runs the rules to check that each move was legal, was in time and matches its
   * signed text, and that the dice came from the seed.
   */
  verdict: "intact" | "invalid" | "unfinished" | "cannot_check";
  /** The first fault, or why the log cannot be checked. */
  fault?: Fault;
  matchId: string;
  entries: number;
  /** The host's key. It is present only if the log is intact and signed. */
  signedBy?: string;
  signedMoves: number;
  receiptsChecked: number;
}

/** Returns a report for any file, even one that is not a log. */
export async function checkLog(file: Uint8Array | string, options: CheckOptions = {}): Promise<Report> {
  const report: Report = { verdict: "intact", matchId: "", entries: 0, signedMoves: 0, receiptsChecked: 0 };
  try {
    check(await records.readLog(file), [...(options.receipts ?? [])], options.hostKey?.trim(), report);
    return report;
  } catch (error) {
    if (!(error instanceof FaultError)) throw error;
    return { ...report, verdict: VERDICTS[error.fault.kind], fault: error.fault };
  }
}

function check(
  log: records.Log,
  receipts: ReceiptFields[],
  knownKey: string | undefined,
  report: Report,
): void {
  const [matchId, hostKey] = [stringField(log.header, "match_id"), stringField(log.header, "host_key")];
  const last = log.entries.length;
  const forThisMatch = receipts.filter((receipt) => receipt.matchId === matchId && receipt.seq >= 1);
  const genuine = new Set(forThisMatch.filter((receipt) => isGenuine(receipt, matchId, hostKey)));
  Object.assign(report, { matchId, entries: last, receiptsChecked: genuine.size });
  if (knownKey && knownKey.toLowerCase() !== hostKey) {
    throw new FaultError("host_key", 0, "The header does not name the key that the host was known to have.");
  }
  const moves = checkEntries(log, [...genuine]);
  report.signedMoves = moves.signed;
  const unknown = records.unknownField(log.closing, records.CLOSING, last);
  if (unknown) throw unknown;
  const ending = `gnome/1/end/${matchId}/${last}/${stringField(log.entries.at(-1) ?? {}, "hash")}`;
  if (
    hostKey
      ? moves.ended && !verifies(hostKey, ending, stringField(log.closing, "signature"))
      : "signature" in log.closing
  ) {
    throw new FaultError("signature", last, "The closing signature is not that of the header's host.");
  }
  const forAnotherMatch =
    genuine.size === 0 && receipts.some((receipt) => !hostKey || receipt.matchId !== matchId);
  const fromAnotherHost = forThisMatch.some(
    (each) => !genuine.has(each) && isGenuine(each, matchId, each.hostKey),
  );
  if (forAnotherMatch || (fromAnotherHost && !knownKey)) {
    throw new FaultError("other_receipts", 0, "The receipts are for another match, or from another host.");
  }
  if (!moves.ended) report.verdict = "unfinished";
  else if (hostKey) report.signedBy = hostKey;
}

/** A reason for "cannot_check" is thrown only after the last entry, so that it cannot hide a forgery. */
function checkEntries({ header, entries, closing }: records.Log, genuine: ReceiptFields[]): MoveChecker {
  const seed = records.hex(32)(closing.seed) ? hexToBytes(stringField(closing, "seed")) : undefined;
  if (seed && digest(utf8ToBytes("gnome/1/commit"), seed) !== header.seed_commitment) {
    throw new FaultError("seed", 0, "The seed is not the one that the header committed to.");
  }
  let uncheckable = seed
    ? records.unknownField(header, records.HEADER, 0)
    : new FaultError("no_seed", entries.length, "The log has no closing line with a seed.");
  if (!uncheckable) records.checkShape(header, records.HEADER, "header", 0);
  let hash = digest(utf8ToBytes(canon(header)));
  const moves = new MoveChecker(hash);
  const contradicted = genuine.filter((each) => entries[each.seq - 1]?.hash !== each.hash);
  const firstContradicted = contradicted.reduce((first, { seq }) => Math.min(first, seq), Infinity);
  for (const [index, entry] of entries.entries()) {
    const seq = index + 1;
    if (entry.seq !== seq) throw new FaultError("sequence", seq, `Entry ${seq} is missing, or out of place.`);
    if (seed && (hash = entryHash(hash, seed, seq, entry)) !== entry.hash) {
      throw new FaultError("chain", seq, "The entry's hash does not follow from it and those before it.");
    }
    uncheckable ??= records.unknownField(entry, records.ENTRY, seq);
    if (!uncheckable) {
      records.checkShape(entry, records.ENTRY, "entry", seq);
      moves.check(entry as records.Entry);
    }
    if (seq === firstContradicted)
      throw new FaultError("receipt", seq, "The host gave a receipt for another hash.");
  }
  if (contradicted.length)
    throw new FaultError("receipt", firstContradicted, "The log ends before an entry that has a receipt.");
  if (uncheckable) throw uncheckable;
  return moves;
}

function entryHash(
  previous: string,
  seed: Uint8Array,
  seq: number,
  { hash: _, ...entry }: JsonObject,
): string {
  const salt = hmac(sha256, seed, utf8ToBytes(`gnome/1/salt/${seq}`));
  return digest(hexToBytes(previous), salt, utf8ToBytes(canon(entry)));
}

/** Returns "" if the field is missing or is not a string. */
function stringField(record: JsonObject, key: string): string {
  const value = record[key];
  return typeof value === "string" ? value : "";
}
