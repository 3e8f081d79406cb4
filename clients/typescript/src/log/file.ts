/** Decodes a file, whether it is UTF-8 or UTF-16, and gzipped or not. */

import { FaultError } from "./fault.js";

const MAX_FILE_BYTES = 64 * 1024 * 1024;

/** Unless `fatal`, a broken character becomes U+FFFD. */
export async function textOf(file: Uint8Array | string, fatal = true): Promise<string> {
  checkSize(file.length);
  if (typeof file === "string") return file;
  const bytes = file[0] === 0x1f && file[1] === 0x8b ? await gunzip(file) : file;
  // JSON starts with an ASCII character, so UTF-16 can be detected even without a byte order mark.
  const [first, second] = bytes;
  const little = first === 0xff || second === 0;
  const encoding = first === 0xfe || first === 0 ? "utf-16be" : little ? "utf-16le" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal }).decode(bytes);
  } catch {
    throw new FaultError("unreadable", 0, "The file is neither UTF-8 nor UTF-16 text.");
  }
}

async function gunzip(file: Uint8Array): Promise<Uint8Array> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      checkSize((size += chunk.length));
      next.enqueue(chunk);
    },
  });
  const unzipped = new Blob([file.slice()]).stream().pipeThrough(new DecompressionStream("gzip"));
  try {
    return new Uint8Array(await new Response(unzipped.pipeThrough(limit)).arrayBuffer());
  } catch {
    checkSize(size);
    throw new FaultError("unreadable", 0, "The file is gzipped, and damaged.");
  }
}

function checkSize(size: number): void {
  if (size > MAX_FILE_BYTES) throw new FaultError("unreadable", 0, "The file is larger than 64 MiB.");
}
