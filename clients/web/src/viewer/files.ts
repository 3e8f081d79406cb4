/** Reads the user's files, and tells logs, receipts and the host's key apart by their content. */

import { readReceipts } from "gnome-rules-client/log";

const MAX_FILE_BYTES = 64 * 2 ** 20;
const MAX_KEY_FILE_BYTES = 4096;

export interface GivenFile {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export type ReadFile = GivenFile &
  ({ kind: "log" } | { kind: "receipts"; count: number } | { kind: "key"; key: string });

/** An unrecognised file is taken to be a log, so that it gets a verdict, unless it was given as receipts. */
export async function readFile(file: File, asReceipts: boolean): Promise<ReadFile> {
  try {
    if (file.size > MAX_FILE_BYTES) throw new Error("It is larger than the limit of 64 MiB.");
    const given = { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
    const key = keyIn(given.bytes);
    if (key) return { ...given, kind: "key", key: key.toLowerCase() };
    const receipts = await readReceipts(given.bytes).catch((error: unknown) => {
      if (asReceipts) throw error;
    });
    if (!receipts) return { ...given, kind: "log" };
    if (!receipts.length) throw new Error("It is empty, so it would prove nothing.");
    return { ...given, kind: "receipts", count: receipts.length };
  } catch (error) {
    throw new Error(`${file.name}: ${(error as Error).message}`);
  }
}

/** A key is ASCII, so dropping zeroes and byte order marks reads it from UTF-16 too. */
function keyIn(bytes: Uint8Array): string | undefined {
  if (bytes.length > MAX_KEY_FILE_BYTES) return undefined;
  const text = new TextDecoder().decode(bytes.filter((byte) => byte > 0 && byte < 0xfe));
  return /^\s*([0-9a-f]{64})\s*$/i.exec(text)?.[1];
}
