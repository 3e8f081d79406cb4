/** The user's files: reading them, and telling a log from the receipts and the key that come with it. */

import { readReceipts } from "gnome-rules-client/log";
import { listed } from "../ui/words";
import type { Exhibit } from "./evidence";

const LARGEST_FILE = 64 * 2 ** 20;

export interface Dossier {
  log?: File;
  receipts: File[];
  hostKey: string;
}

/** By what they hold, whatever their names. Anything unknown is taken for the log, and so gets a verdict. */
export async function sorted(files: File[]): Promise<Dossier> {
  const dossier: Dossier = { receipts: [], hostKey: "" };
  for (const file of files) {
    const bytes = await read(file, (bytes) => bytes);
    const key = /^\s*([0-9a-f]{64})\s*$/i.exec(new TextDecoder().decode(bytes))?.[1];
    if (key) dossier.hostKey = key;
    else if ((await readReceipts(bytes).catch(() => [])).length) dossier.receipts.push(file);
    else if (!dossier.log) dossier.log = file;
    else
      throw new Error(
        `Drop one log at a time. ${listed([dossier.log.name, file.name])} are not receipts or a key.`,
      );
  }
  return dossier;
}

export async function exhibitOf(log: File, { receipts, hostKey }: Dossier): Promise<Exhibit> {
  return {
    log: await read(log, (bytes) => bytes),
    receipts: (await Promise.all(receipts.map((each) => read(each, readReceipts)))).flat(),
    hostKey: hostKey.trim(),
  };
}

async function read<T>(file: File, parse: (bytes: Uint8Array<ArrayBuffer>) => T | Promise<T>): Promise<T> {
  try {
    if (file.size > LARGEST_FILE) throw new Error("It is larger than the limit of 64 MiB.");
    return await parse(new Uint8Array(await file.arrayBuffer()));
  } catch (error) {
    throw new Error(`${file.name}: ${(error as Error).message}`);
  }
}
