/** The format's strict JSON: reading it however it was laid out, and writing its canonical form. */

import { Found } from "./fault.js";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

const LARGEST_FILE = 64 * 1024 * 1024;
const DEEPEST = 64;
/** A string, with the colon that makes it a key; a bracket; a bare word or number; or a stray quote. */
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}[\]]|[^\s"{}[\],:]+|"/g;
const BARE = /^(true|false|null|0|-?[1-9]\d*)$/;

/** RFC 8785. For the strings and integers that a log may hold, that is JSON.stringify with sorted keys. */
export function canon(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(canon).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const members = Object.keys(value).sort();
  return `{${members.map((key) => `${JSON.stringify(key)}:${canon(value[key]!)}`).join(",")}}`;
}

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A file's objects, whether they stand one to a line, are indented, or are wrapped in an array. */
export function readObjects(file: Uint8Array | string): JsonObject[] {
  if (file.length > LARGEST_FILE) throw new Found("malformed", 0, "The file is larger than 64 MiB.");
  const values = split(typeof file === "string" ? file : decode(file));
  const objects = values.length === 1 && Array.isArray(values[0]) ? values[0] : values;
  if (!objects.every(isObject)) throw new Found("malformed", 0, "Every record must be a JSON object.");
  return objects;
}

/** JSON starts with an ASCII character, so UTF-16 gives itself away even without a byte order mark. */
function decode(bytes: Uint8Array): string {
  const [first, second] = bytes;
  const little = first === 0xff || second === 0;
  const encoding = first === 0xfe || first === 0 ? "utf-16be" : little ? "utf-16le" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Found("malformed", 0, "The file is neither UTF-8 nor UTF-16 text.");
  }
}

/** JSON.parse alone would keep a duplicate key's last value, and read 1.0 as 1, so the tokens come first. */
function split(text: string): Json[] {
  const values: Json[] = [];
  const open: Set<string>[] = [];
  let [start, at] = [0, 0];
  try {
    for (const { 0: token, 1: string, 2: colon, index } of text.matchAll(TOKEN)) {
      at = index;
      if (token === "{" || token === "[") {
        if (open.push(new Set()) > DEEPEST) throw new Error(`it is nested more than ${DEEPEST} deep`);
      } else if (token === "}" || token === "]") open.pop();
      else if (string) checkString(JSON.parse(string), colon ? open.at(-1) : undefined);
      else if (!BARE.test(token) || Math.abs(Number(token)) > Number.MAX_SAFE_INTEGER) {
        throw new Error(`${JSON.stringify(token.slice(0, 24))} is not a value that a log may hold`);
      }
      if (open.length) continue;
      values.push(JSON.parse(text.slice(start, index + token.length).trim()));
      start = index + token.length;
    }
    if (text.slice(start).trim()) throw new Error("the file ends in the middle of a record");
  } catch (error) {
    const line = text.slice(0, at).split("\n").length;
    const why = error instanceof SyntaxError ? "it is not JSON" : (error as Error).message;
    throw new Found("malformed", 0, `Line ${line} cannot be read: ${why}.`);
  }
  return values;
}

/** `keys` are those that its object already has, if it is a key. */
function checkString(string: string, keys: Set<string> | undefined): void {
  if (/\p{Surrogate}/u.test(string)) throw new Error("a string has a lone surrogate");
  if (!keys) return;
  if (/[^\0-\x7f]/.test(string)) throw new Error("a key is not ASCII");
  if (keys.has(string)) throw new Error(`the key ${JSON.stringify(string)} is there twice`);
  keys.add(string);
}
