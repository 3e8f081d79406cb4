/** Reads the user's files, and tells a log from the receipts and the key that come with it. */

import { readReceipts } from "gnome-rules-client/log";
import { listed } from "../ui/words";
import type { VerifyRequest } from "./replay";

const MAX_FILE_BYTES = 64 * 2 ** 20;

export interface GivenFiles {
  log?: File;
  receipts: File[];
  hostKey: string;
}

/** Goes by content and not by name. An unrecognised file is taken to be the log, so that it gets a verdict. */
export async function classify(files: File[]): Promise<GivenFiles> {
  const givenFiles: GivenFiles = { receipts: [], hostKey: "" };
  for (const file of files) {
    const bytes = await read(file, (bytes) => bytes);
    const key = /^\s*([0-9a-f]{64})\s*$/i.exec(new TextDecoder().decode(bytes))?.[1];
    if (key) givenFiles.hostKey = key;
    else if ((await readReceipts(bytes).catch(() => [])).length) givenFiles.receipts.push(file);
    else if (!givenFiles.log) givenFiles.log = file;
    else
      throw new Error(
        `Drop one log at a time. ${listed([givenFiles.log.name, file.name])} are not receipts or a key.`,
      );
  }
  return givenFiles;
}

export async function readRequest(log: File, { receipts, hostKey }: GivenFiles): Promise<VerifyRequest> {
  return {
    log: await read(log, (bytes) => bytes),
    receipts: (await Promise.all(receipts.map((each) => read(each, readReceipts)))).flat(),
    hostKey: hostKey.trim(),
  };
}

async function read<T>(file: File, parse: (bytes: Uint8Array<ArrayBuffer>) => T | Promise<T>): Promise<T> {
  try {
    if (file.size > MAX_FILE_BYTES) throw new Error("It is larger than the limit of 64 MiB.");
    return await parse(new Uint8Array(await file.arrayBuffer()));
  } catch (error) {
    throw new Error(`${file.name}: ${(error as Error).message}`);
  }
}
