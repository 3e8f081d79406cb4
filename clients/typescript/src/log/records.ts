/** The records of a log and of a receipt file, as far as hashes and signatures depend on them. */

import type { ReceiptFields } from "../receipts.js";
import { Found } from "./fault.js";
import { isObject, readObjects, type Json, type JsonObject } from "./json.js";

export type Header = { match_id: string; seed_commitment: string; host_key?: string };
export type Entry = {
  seq: number;
  by: number | "host";
  command: { type: string; header_hash?: string; public_key?: string };
  events: { type: string }[];
  signed?: { text: string; signature: string };
  hash: string;
};
export type Closing = { seed: string; signature?: string };

export interface Log {
  header: Header;
  entries: Entry[];
  closing?: Closing;
  /** The first field that the format does not have. It matters only if nothing else is wrong. */
  unknown?: Found;
}

type Test = (value: Json | undefined) => boolean;
type Shape = Record<string, Test>;

const anything: Test = () => true;
const number: Test = (value) => typeof value === "number";
const text: Test = (value) => typeof value === "string";
const hex = (bytes: number): Test => {
  const pattern = new RegExp(`^[0-9a-f]{${2 * bytes}}$`);
  return (value) => typeof value === "string" && pattern.test(value);
};
const optional =
  (test: Test): Test =>
  (value) =>
    value === undefined || test(value);
const having =
  (shape: Shape): Test =>
  (value) =>
    isObject(value) && misfit(value, shape) === undefined;

const HEADER: Shape = {
  format: text,
  version: number,
  match_id: text,
  game: text,
  rules: number,
  seats: number,
  options: isObject,
  seed_source: text,
  seed_commitment: hex(32),
  host_key: optional(hex(32)),
  clock: anything,
  meta: anything,
};
const ENTRY: Shape = {
  seq: number,
  by: (value) => number(value) || value === "host",
  at: optional(number),
  command: having({ type: text, header_hash: optional(hex(32)), public_key: optional(hex(32)) }),
  events: (value) => Array.isArray(value) && value.every(having({ type: text })),
  signed: optional(having({ text, signature: hex(64) })),
  hash: hex(32),
};
const CLOSING: Shape = { seed: hex(32), signature: optional(hex(64)) };
const RECEIPT: Shape = { match_id: text, seq: number, hash: text, signature: text, host_key: text };

export function readLog(file: Uint8Array | string): Log {
  const [header, ...entries] = readObjects(file);
  if (header?.format !== "gnome-log") throw new Found("malformed", 0, "The file is not a match log.");
  if (header.version !== 1) throw new Found("unknown", 0, "This checker knows only version 1 of the format.");
  const closing = entries.at(-1)?.seed === undefined ? undefined : entries.pop();
  let unknown: Found | undefined;
  const read = <T>(record: JsonObject, shape: Shape, seq: number, name: string): T => {
    const wrong = misfit(record, shape);
    if (wrong) throw new Found("malformed", seq, `${name} has no "${wrong}" of the right kind.`);
    const extra = Object.keys(record).find((key) => !Object.hasOwn(shape, key));
    if (extra !== undefined) {
      unknown ??= new Found("unknown", seq, `${name} has the unknown field ${JSON.stringify(extra)}.`);
    }
    return record as T;
  };
  return {
    header: read<Header>(header, HEADER, 0, "The header"),
    entries: entries.map((entry, index) => read<Entry>(entry, ENTRY, index + 1, `Entry ${index + 1}`)),
    closing: closing && read<Closing>(closing, CLOSING, entries.length, "The closing line"),
    unknown,
  };
}

/** Reads what `receiptFile`, or the Python client, wrote. Throws an Error that names the place. */
export function readReceipts(file: Uint8Array | string): ReceiptFields[] {
  return readObjects(file).map((record, index) => {
    const wrong = misfit(record, RECEIPT);
    if (wrong) throw new Error(`Receipt ${index + 1} has no "${wrong}" of the right kind.`);
    const { match_id: matchId, seq, hash, signature, host_key: hostKey } = record;
    return { matchId, seq, hash, signature, hostKey } as ReceiptFields;
  });
}

function misfit(record: JsonObject, shape: Shape): string | undefined {
  return Object.keys(shape).find((key) => !shape[key]!(record[key]));
}
