/** Reads the log format's strict JSON in any layout, and writes its canonical form. */

import { FaultError } from "./fault.js";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

const MAX_OBJECTS = 500_000;
const MAX_OBJECT_BYTES = 4 * 1024 * 1024;
const MAX_DEPTH = 32;
/** A token is a string, with the colon that makes it a key; a bracket; a bare word or number; or a stray quote. */
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}[\]]|[^\s"{}[\],:]+|"/g;
const BARE = /^(true|false|null|0|-?[1-9]\d*)$/;

/** Follows RFC 8785. For the strings and integers that a log may hold, that is JSON.stringify with sorted keys. */
export function canon(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(canon).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const members = Object.keys(value).sort();
  return `{${members.map((key) => `${JSON.stringify(key)}:${canon(value[key]!)}`).join(",")}}`;
}

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Reads a file's objects, whether they stand one to a line, are indented, or are wrapped in an array. */
export function readObjects(file: string): JsonObject[] {
  const text = file.trim();
  const wrapped = text.startsWith("[") && text.endsWith("]");
  const objects: JsonObject[] = [];
  const open: Set<string>[] = [];
  const [first, last] = wrapped ? [1, text.length - 1] : [0, text.length];
  let [start, at] = [first, 0];
  try {
    // JSON.parse alone would keep a duplicate key's last value, and read 1.0 as 1, so the tokens come first.
    for (const { 0: token, 1: string, 2: colon, index } of text.slice(first, last).matchAll(TOKEN)) {
      at = first + index;
      if (token === "{" || token === "[") open.push(new Set());
      else if (token === "}" || token === "]") open.pop();
      else if (string) checkString(JSON.parse(string), colon ? open.at(-1) : undefined);
      else checkBare(token);
      if (open.length > MAX_DEPTH) throw new Error(`it is nested more than ${MAX_DEPTH} deep`);
      if (open.length) continue;
      const written = text.slice(start, (start = at + token.length));
      objects.push(parseObject(written, wrapped && objects.length > 0));
      if (objects.length > MAX_OBJECTS) throw new Error("the file has more than 500,000 objects");
    }
    if (text.slice(start, last).trim()) throw new Error("the file ends in the middle of an object");
  } catch (error) {
    const line = file.slice(0, file.indexOf(text) + at).split("\n").length;
    const why = error instanceof SyntaxError ? "it is not JSON" : (error as Error).message;
    throw new FaultError("unreadable", 0, `Line ${line} cannot be read: ${why}.`);
  }
  return objects;
}

function parseObject(written: string, afterComma: boolean): JsonObject {
  const text = written.trim();
  if (afterComma && !text.startsWith(",")) throw new Error("a comma is missing");
  if (new TextEncoder().encode(text).length > MAX_OBJECT_BYTES) throw new Error("it is larger than 4 MiB");
  const value: Json = JSON.parse(afterComma ? text.slice(1) : text);
  if (!isObject(value)) throw new Error("it is not a JSON object");
  return value;
}

function checkBare(token: string): void {
  if (!BARE.test(token) || Math.abs(Number(token)) > Number.MAX_SAFE_INTEGER) {
    throw new Error(`${JSON.stringify(token.slice(0, 24))} is not a value that a log may hold`);
  }
}

/** If the string is a key, `keys` holds the keys that its object already has. */
function checkString(string: string, keys: Set<string> | undefined): void {
  if (/\p{Surrogate}/u.test(string)) throw new Error("a string has a lone surrogate");
  if (!keys) return;
  if (/[^\0-\x7f]/.test(string)) throw new Error("a key is not ASCII");
  if (keys.has(string)) throw new Error(`the key ${JSON.stringify(string)} is there twice`);
  keys.add(string);
}
