/** Reads the records of a log and of a receipt file, as far as hashes and signatures depend on them. */

import type { ReceiptFields } from "../receipts.js";
import { FaultError } from "./fault.js";
import { textOf } from "./file.js";
import { isObject, readObjects, type Json, type JsonObject } from "./json.js";

export type Entry = {
  seq: number;
  by: number | "host";
  command: { type: string; header_hash?: string; public_key?: string } & JsonObject;
  events: ({ type: string } & JsonObject)[];
  signed?: { text: string; signature: string };
  hash: string;
};

/** A log that has not been checked yet. Any field may be missing, or of the wrong type. */
export interface Log {
  header: JsonObject;
  entries: JsonObject[];
  closing: JsonObject;
}

type Test = (value: Json | undefined) => boolean;
export type Shape = Record<string, Test>;

const anything: Test = () => true;
const number: Test = (value) => typeof value === "number";
const text: Test = (value) => typeof value === "string";
export const hex = (bytes: number): Test => {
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
    isObject(value) && firstBadField(value, shape) === undefined;

export const HEADER: Shape = {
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
const JOIN: Shape = { header_hash: optional(hex(32)), public_key: optional(hex(32)) };
export const ENTRY: Shape = {
  seq: number,
  by: (value) => number(value) || value === "host",
  at: optional(number),
  // A game may use any names for the fields of its own commands, so only a join's fields are checked.
  command: (value) => isObject(value) && having(value.type === "join" ? JOIN : { type: text })(value),
  events: (value) => Array.isArray(value) && value.every(having({ type: text })),
  signed: optional(having({ text, signature: hex(64) })),
  hash: hex(32),
};
export const CLOSING: Shape = { seed: hex(32), signature: optional(hex(64)) };
const note = optional((value) => value === null || text(value));
const RECEIPT: Shape = {
  match_id: text,
  seq: number,
  hash: text,
  signature: text,
  host_key: text,
  entropy: note,
  public_key: note,
  command: optional(text),
  command_signature: optional(text),
  end_signature: optional(text),
};

export async function readLog(file: Uint8Array | string): Promise<Log> {
  const [header, ...entries] = readObjects(await textOf(file));
  if (header?.format !== "gnome-log") throw new FaultError("unreadable", 0, "The file is not a match log.");
  if (header.version !== 1)
    throw new FaultError("unknown", 0, "This checker knows only version 1 of the format.");
  const has = (record: JsonObject, ...keys: string[]) => keys.some((key) => key in record);
  const closes = (record: JsonObject) =>
    has(record, "seed", "signature") && !has(record, "seq", "command", "events");
  const closing = closes(entries.at(-1) ?? {}) ? entries.pop()! : {};
  if (entries.some(closes)) throw new FaultError("unreadable", 0, "Something follows the closing line.");
  return { header, entries, closing };
}

/** Returns a fault if the record has a field that the format does not define. */
export function unknownField(record: JsonObject, shape: Shape, seq: number): FaultError | undefined {
  const extra = Object.keys(record).find((key) => !Object.hasOwn(shape, key));
  if (extra === undefined) return undefined;
  return new FaultError("unknown", seq, `The field ${JSON.stringify(extra)} is unknown to this checker.`);
}

export function checkShape(record: JsonObject, shape: Shape, kind: "header" | "entry", seq: number): void {
  const wrong = firstBadField(record, shape);
  if (wrong) throw new FaultError(kind, seq, `The ${kind} has no "${wrong}" of the right kind.`);
}

/**
 * Reads what `receiptFile`, or the Python client, wrote. A line that was cut short is left out if any other is
 * intact. Throws an Error that names the place.
 */
export async function readReceipts(file: Uint8Array | string): Promise<ReceiptFields[]> {
  // A line may have been cut in the middle of a character. The signatures catch any other damage.
  return intactObjects(await textOf(file, false)).map((written, index) => {
    if ("format" in written) throw new Error("This is a log, not receipts.");
    const record: JsonObject = { host_key: "", ...withSnakeCaseKeys(written) };
    const wrong = firstBadField(record, RECEIPT);
    if (wrong) throw new Error(`Receipt ${index + 1} has no "${wrong}" of the right kind.`);
    const fields = Object.keys(RECEIPT).filter((key) => (record[key] ?? null) !== null);
    const camelCase = (key: string) => key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
    return Object.fromEntries(fields.map((key) => [camelCase(key), record[key]])) as unknown as ReceiptFields;
  });
}

function intactObjects(file: string): JsonObject[] {
  try {
    return readObjects(file);
  } catch (fault) {
    // A client that did not notice the cut has appended its next receipt to the same line.
    const intact = file.split(/\n|(?=\{\s*"match_?id")/i).flatMap((line) => {
      try {
        return readObjects(line);
      } catch {
        if (/^\s*[{\0]/.test(line)) return [];
        throw fault;
      }
    });
    if (!intact.length) throw fault;
    return intact;
  }
}

/** Protobuf's JSON, which grpcurl and curl print, has `matchId` where a receipt file has `match_id`. */
function withSnakeCaseKeys(record: JsonObject): JsonObject {
  const snakeCase = (key: string) => key.replace(/(?<=[a-z])[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [snakeCase(key), value]));
}

function firstBadField(record: JsonObject, shape: Shape): string | undefined {
  return Object.keys(shape).find((key) => !shape[key]!(record[key]));
}

/** Returns "" if the field is missing or is not a string. */
export function stringField(record: JsonObject, key: string): string {
  const value = record[key];
  return typeof value === "string" ? value : "";
}
