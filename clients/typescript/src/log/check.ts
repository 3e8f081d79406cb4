/** Makes the checks of docs/log-format.md that need no game's rules, in that page's order. */

import { utf8ToBytes } from "@noble/hashes/utils.js";
import { digest } from "../crypto.js";
import type { ReceiptFields } from "../receipts.js";
import { hashesOf, isSigned, seedOf } from "./chain.js";
import { Evidence } from "./evidence.js";
import { FaultError, VERDICTS, type Fault } from "./fault.js";
import { interventionIn, type Intervention } from "./interventions.js";
import { MoveChecker } from "./moves.js";
import * as records from "./records.js";

export interface CheckOptions {
  /** Only receipts that the log's host signed for this match can make the log invalid. */
  receipts?: Iterable<ReceiptFields>;
  /** Other logs of the match. Each that its host signed serves as a receipt for every entry. */
  otherLogs?: Iterable<Uint8Array | string>;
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
  /** Each time-out, forfeit, pause and abort, in order, up to any fault. */
  interventions: Intervention[];
  /** This is "host" if any intervention is not a pause, and otherwise "play". Only an intact log has it. */
  decidedBy?: "host" | "play";
  /** This is "host" if the host signed the faulty file, and otherwise "unknown". Only an invalid log has it. */
  blame?: "host" | "unknown";
}

/** Returns a report for any file, even one that is not a log. */
export async function checkLog(file: Uint8Array | string, options: CheckOptions = {}): Promise<Report> {
  const report: Report = {
    verdict: "intact",
    matchId: "",
    entries: 0,
    signedMoves: 0,
    receiptsChecked: 0,
    interventions: [],
  };
  let signed = false;
  try {
    const log = await records.readLog(file);
    const otherLogs = await Promise.all(Array.from(options.otherLogs ?? [], records.readLog));
    const hashes = hashesOf(log);
    signed = isSigned(log, hashes);
    const evidence = new Evidence(log.header, signed, options.receipts ?? [], otherLogs);
    check({ ...log, hashes, signed }, evidence, options.hostKey?.trim(), report);
    return report;
  } catch (error) {
    if (!(error instanceof FaultError)) throw error;
    const { fault } = error;
    const verdict = VERDICTS[fault.kind];
    const blame = signed && fault.kind !== "host_key" ? "host" : "unknown";
    return { ...report, verdict, fault, ...(verdict === "invalid" && { blame }) };
  }
}

type HashedLog = records.Log & { hashes: string[]; signed: boolean };

function check(log: HashedLog, evidence: Evidence, knownKey: string | undefined, report: Report): void {
  const [matchId, hostKey] = ["match_id", "host_key"].map((key) => records.stringField(log.header, key));
  const last = log.entries.length;
  Object.assign(report, { matchId, entries: last, receiptsChecked: evidence.checked });
  if (knownKey && knownKey.toLowerCase() !== hostKey) {
    throw new FaultError("host_key", 0, "The header does not name the key that the host was known to have.");
  }
  const moves = checkEntries(log, evidence, report.interventions);
  report.signedMoves = moves.signed;
  const unknown = records.unknownField(log.closing, records.CLOSING, last);
  if (unknown) throw unknown;
  if (hostKey ? moves.ended && !log.signed : "signature" in log.closing) {
    throw new FaultError("signature", last, "The closing signature is not that of the header's host.");
  }
  evidence.checkApplicable(Boolean(knownKey));
  if (!moves.ended) {
    report.verdict = "unfinished";
    return;
  }
  if (hostKey) report.signedBy = hostKey;
  report.decidedBy = report.interventions.every(({ kind }) => kind === "pause") ? "play" : "host";
}

/** A reason for "cannot_check" is thrown only after the last entry, so that it cannot hide a forgery. */
function checkEntries(log: HashedLog, evidence: Evidence, interventions: Intervention[]): MoveChecker {
  const [{ header, entries, hashes }, seed] = [log, seedOf(log)];
  if (seed && digest(utf8ToBytes("gnome/1/commit"), seed) !== header.seed_commitment) {
    throw new FaultError("seed", 0, "The seed is not the one that the header committed to.");
  }
  let uncheckable = seed
    ? records.unknownField(header, records.HEADER, 0)
    : new FaultError("no_seed", entries.length, "The log has no closing line with a seed.");
  if (!uncheckable) records.checkShape(header, records.HEADER, "header", 0);
  evidence.checkHash(0, hashes[0]!);
  const moves = new MoveChecker(hashes[0]!);
  for (const [index, record] of entries.entries()) {
    const [seq, { promptId }] = [index + 1, moves];
    if (record.seq !== seq)
      throw new FaultError("sequence", seq, `Entry ${seq} is missing, or out of place.`);
    if (seed && hashes[seq] !== record.hash) {
      throw new FaultError("chain", seq, "The entry's hash does not follow from it and those before it.");
    }
    uncheckable ??= records.unknownField(record, records.ENTRY, seq);
    if (uncheckable) {
      evidence.checkHash(seq, hashes[seq]!);
      continue;
    }
    records.checkShape(record, records.ENTRY, "entry", seq);
    const entry = record as records.Entry;
    moves.check(entry);
    evidence.checkHash(seq, entry.hash);
    evidence.checkCommand(entry, promptId);
    const intervention = interventionIn(entry);
    if (intervention) interventions.push(intervention);
  }
  evidence.checkNoneAfter(entries.length);
  if (uncheckable) throw uncheckable;
  return moves;
}
