/** The formulas of docs/log-format.md, applied to a whole log. */

import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { digest, holds, moveMessage } from "../crypto.js";
import { isGenuine, type ReceiptFields } from "../receipts.js";
import { Found, type Fault } from "./fault.js";
import { canon } from "./json.js";
import { readLog, type Entry, type Log } from "./records.js";

export interface CheckOptions {
  /** Those of other matches, and those that the host did not sign, are passed over. */
  receipts?: Iterable<ReceiptFields>;
  /** The key that the host was known to have. Once the seed is public, anyone can rewrite a log under theirs. */
  hostKey?: string;
}

export interface Report {
  /**
   * "intact" is less than the "valid" of `gnomes verify`. The log is whole and is what its signers signed,
   * but whether its moves were legal and its dice the seed's is a matter for the rules.
   */
  verdict: "intact" | "invalid" | "unfinished" | "cannot_check";
  /** The first fault, or why the log cannot be checked. */
  fault?: Fault;
  matchId: string;
  entries: number;
  /** The host key whose closing signature holds. */
  signedBy?: string;
  signedMoves: number;
  receiptsChecked: number;
}

/** Commands that can pass while a prompt stays open. */
const ASIDES = ["pause", "resume", "resign", "forfeit"];

/** Any file gets a report. */
export function checkLog(file: Uint8Array | string, options: CheckOptions = {}): Report {
  const report: Report = { verdict: "intact", matchId: "", entries: 0, signedMoves: 0, receiptsChecked: 0 };
  try {
    const log = readLog(file);
    const { header, entries, closing } = log;
    Object.assign(report, { matchId: header.match_id, entries: entries.length });
    const hashes = [digest(utf8ToBytes(canon(header))), ...entries.map((entry) => entry.hash)];
    const knownKey = options.hostKey?.trim().toLowerCase();
    if (knownKey && knownKey !== header.host_key) {
      throw new Found("host_key", 0, "The header does not name the key that the host was known to have.");
    }
    if (closing) checkChain(log, hashes, hexToBytes(closing.seed));
    report.receiptsChecked = checkReceipts(log, hashes, options.receipts ?? []);
    if (log.unknown) throw log.unknown;
    if (!closing) throw new Found("no_seed", 0, "The log has no closing line, so its seed is unknown.");
    report.signedMoves = checkMoves(entries, hashes);
    const ended = entries.at(-1)?.events.some(({ type }) => type === "ended" || type === "aborted");
    return ended ? { ...report, signedBy: signer(log, hashes) } : { ...report, verdict: "unfinished" };
  } catch (error) {
    if (!(error instanceof Found)) throw error;
    const { fault } = error;
    return {
      ...report,
      verdict: ["unknown", "no_seed"].includes(fault.kind) ? "cannot_check" : "invalid",
      fault,
    };
  }
}

function checkChain({ header, entries }: Log, hashes: string[], seed: Uint8Array): void {
  if (digest(utf8ToBytes("gnome/1/commit"), seed) !== header.seed_commitment) {
    throw new Found("commitment", 0, "The seed is not the one that the header committed to.");
  }
  entries.forEach(({ hash, ...entry }, index) => {
    const seq = index + 1;
    if (entry.seq !== seq) throw new Found("chain", seq, `Entry ${entry.seq} stands where ${seq} should.`);
    const salt = hmac(sha256, seed, utf8ToBytes(`gnome/1/salt/${seq}`));
    if (digest(hexToBytes(hashes[index]!), salt, utf8ToBytes(canon(entry))) !== hash) {
      throw new Found("chain", seq, `The hash of entry ${seq} does not follow from it and those before it.`);
    }
    if ((entry.command.header_hash ?? hashes[0]) !== hashes[0]) {
      throw new Found("chain", seq, `Seat ${entry.by} joined under another header.`);
    }
  });
}

/** A receipt under another key than the header's counts too: it is what exposes a log that was re-signed. */
function checkReceipts({ header }: Log, hashes: string[], receipts: Iterable<ReceiptFields>): number {
  const genuine = [...receipts]
    .filter((receipt) => receipt.matchId === header.match_id)
    .filter((receipt) => isGenuine(receipt, header.match_id, receipt.hostKey))
    .sort((one, other) => one.seq - other.seq);
  for (const { seq, hash } of genuine) {
    if (hashes[seq] !== hash) {
      const found = seq < hashes.length ? "the log has another hash there" : "the log ends before it";
      throw new Found("receipt", seq, `There is a receipt for entry ${seq}, but ${found}.`);
    }
  }
  return genuine.length;
}

function checkMoves(entries: Entry[], hashes: string[]): number {
  const keys = new Map<number, string | undefined>();
  // Only the rules know whether a concession closed the open prompt, so either hash may be the prompt's.
  let prompts: string[] = [];
  for (const { seq, by, command, signed, hash } of entries) {
    const key = by === "host" ? undefined : keys.get(by);
    if (by !== "host" && key) {
      const quoted = command.type === "resign" ? [hashes[0]!] : prompts;
      if (
        !signed ||
        !quoted.some((each) => holds(key, moveMessage(each, by, signed.text), signed.signature))
      ) {
        throw new Found("signature", seq, `Seat ${by} did not sign entry ${seq}.`);
      }
    } else if (signed) {
      throw new Found("signature", seq, `Entry ${seq} is signed, but its sender has no key.`);
    } else if (by !== "host" && command.type === "join") keys.set(by, command.public_key);
    if (!ASIDES.includes(command.type)) prompts = [hash];
    else if (command.type === "resign" || command.type === "forfeit") prompts.push(hash);
  }
  return entries.filter((entry) => entry.signed).length;
}

function signer({ header, entries, closing }: Log, hashes: string[]): string | undefined {
  const last = entries.length;
  const message = `gnome/1/end/${header.match_id}/${last}/${hashes[last]}`;
  if (
    (header.host_key || closing?.signature) &&
    !holds(header.host_key ?? "", message, closing?.signature ?? "")
  ) {
    throw new Found("signature", last, "The closing line lacks the host's signature of the last entry.");
  }
  return header.host_key;
}
