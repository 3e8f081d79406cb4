/** Compares a log with what else its host signed. Nothing else counts, or anyone could frame a host. */

import { isGenuine, receiptFile, signsCommand, signsEnding, type ReceiptFields } from "../receipts.js";
import { hashesOf, isSigned } from "./chain.js";
import { conflict, FaultError } from "./fault.js";
import { isObject, type JsonObject } from "./json.js";
import { stringField, type Entry, type Log } from "./records.js";

const NOT_MOVES = ["join", "resign", "forfeit", "timeout", "pause", "resume", "abort"];

export class Evidence {
  readonly #matchId: string;
  readonly #hostKey: string;
  readonly #receipts = new Map<number, ReceiptFields[]>();
  readonly #otherChains: string[][] = [];
  #forAnotherMatch = false;
  #fromAnotherHost = false;
  checked = 0;

  constructor(
    private readonly header: JsonObject,
    private readonly logIsSigned: boolean,
    receipts: Iterable<ReceiptFields>,
    otherLogs: Log[],
  ) {
    [this.#matchId, this.#hostKey] = [stringField(header, "match_id"), stringField(header, "host_key")];
    // A receipt counts once, however many files have it and whatever a player noted on it.
    const identity = (each: ReceiptFields) =>
      receiptFile([{ ...each, entropy: undefined, publicKey: undefined }]);
    for (const receipt of new Map(Array.from(receipts, (each) => [identity(each), each])).values()) {
      const { matchId, seq, hostKey } = receipt;
      if (!this.#counts(matchId, hostKey, (key) => seq >= 1 && isGenuine(receipt, matchId, key))) continue;
      this.#receipts.set(seq, [...(this.#receipts.get(seq) ?? []), receipt]);
    }
    for (const log of otherLogs) {
      const [hashes, hostKey] = [hashesOf(log), stringField(log.header, "host_key")];
      const isSignedBy = (key: string) => key === hostKey && isSigned(log, hashes);
      if (this.#counts(stringField(log.header, "match_id"), hostKey, isSignedBy))
        this.#otherChains.push(hashes);
    }
  }

  /** Throws if the host signed another hash for this entry, or for the header if `seq` is 0. */
  checkHash(seq: number, hash: string): void {
    if (this.#otherChains.some((chain) => (chain[seq] ?? hash) !== hash)) {
      throw this.logIsSigned
        ? conflict(seq, "The host signed two histories of this match, which part here.")
        : new FaultError("receipt", seq, "This file parts here from the log that the host signed.");
    }
    const others = this.#receipts.get(seq)?.filter((each) => each.hash !== hash) ?? [];
    this.#checkEndings(others, seq);
    if (others.length) throw new FaultError("receipt", seq, "The host gave a receipt for another hash.");
  }

  /** Throws if the entry is not what the host stated that it had received. `promptId` was open before it. */
  checkCommand(entry: Entry, promptId: number): void {
    for (const receipt of this.#receipts.get(entry.seq) ?? []) {
      if (this.#agrees(entry, promptId, receipt.command ?? "")) continue;
      if (!signsCommand(receipt, this.#matchId, this.#hostKey)) continue;
      throw new FaultError("receipt", entry.seq, "The host signed a receipt for another command.");
    }
  }

  checkNoneAfter(last: number): void {
    const later = [...this.#receipts.values()].flat().filter(({ seq }) => seq > last);
    this.#checkEndings(later, last);
    const first = later.reduce((first, { seq }) => Math.min(first, seq), Infinity);
    if (later.length)
      throw new FaultError("receipt", first, "The log ends before an entry that has a receipt.");
  }

  /** Without this check, a host could escape every receipt by renaming the match or changing its key. */
  checkApplicable(keyIsKnown: boolean): void {
    if ((this.#forAnotherMatch && !this.checked) || (this.#fromAnotherHost && !keyIsKnown)) {
      throw new FaultError("other_receipts", 0, "The receipts are for another match, or from another host.");
    }
  }

  #counts(matchId: string, claimedKey: string, isSignedBy: (key: string) => boolean): boolean {
    if (matchId === this.#matchId && isSignedBy(this.#hostKey)) {
      this.checked += 1;
      return true;
    }
    this.#forAnotherMatch ||= matchId !== this.#matchId || !this.#hostKey;
    this.#fromAnotherHost ||= matchId === this.#matchId && isSignedBy(claimedKey);
    return false;
  }

  #checkEndings(contradicted: ReceiptFields[], seq: number): void {
    if (this.logIsSigned && contradicted.some((each) => signsEnding(each, this.#matchId, this.#hostKey))) {
      throw conflict(seq, "The host signed another ending of this match.");
    }
  }

  /** A move's text is not compared, since only the game's rules can read it. A statement of another form agrees. */
  #agrees({ by, command }: Entry, promptId: number, statement: string): boolean {
    const join = /^(\d{1,9})\/join\/([^/]*\/[^/]*\/[^/]*)\/(.*)$/s.exec(statement);
    if (join) {
      const sent = ["header_hash", "entropy", "public_key"].map((key) => stringField(command, key)).join("/");
      const names = [join[3], this.#entrantName(Number(join[1]))];
      const isSame = sent === join[2] && names.includes(stringField(command, "name"));
      return by === Number(join[1]) && command.type === "join" && isSame;
    }
    const move = /^(\d{1,9})\/move\/(\d{1,16})\//.exec(statement);
    if (move)
      return by === Number(move[1]) && promptId === Number(move[2]) && !NOT_MOVES.includes(command.type);
    const resignation = /^(\d{1,9})\/resign$/.exec(statement);
    return !resignation || (by === Number(resignation[1]) && command.type === "resign");
  }

  /** A tournament seats each entrant under the name in the header, whatever name was sent. */
  #entrantName(seat: number) {
    const { meta } = this.header;
    const isTournaments = isObject(meta) && "tournament" in meta;
    return isTournaments && Array.isArray(meta.entrants) ? meta.entrants[seat] : undefined;
  }
}
