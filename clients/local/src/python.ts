/** Fetches the runtime's files, and starts Python with the rules and the client's own Ed25519. */

import { loadPyodide, type PyodideAPI } from "pyodide";
// @ts-expect-error Pyodide has no types for this module.
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { isPublicKey, publicKey, sign, verifies } from "../../typescript/src/crypto";
import type { Answer } from "./host";

/** `build.mjs` fills this in. The folder is named for its contents, so no cache can mix two builds. */
declare const BUILD: { folder: string; sizes: Record<string, number>; lockFile: string };

const [WASM, LIBRARY, RULES] = ["pyodide.asm.wasm", "python_stdlib.zip", "rules.zip"];
/** The rest of the progress bar stands for starting Python. */
const DOWNLOAD_SHARE = 0.85;

export async function startPython(onProgress: (fraction: number) => void): Promise<Answer> {
  const folder = new URL(`${BUILD.folder}/`, import.meta.url);
  const files = await fetchAll(folder, (fraction) => onProgress(fraction * DOWNLOAD_SHARE));
  // Pyodide would wait for ever for a module that does not compile.
  if (!WebAssembly.validate(await files.get(WASM)!.arrayBuffer())) {
    throw new Error(`${WASM} is damaged, or needs a newer browser.`);
  }
  const python = await load(folder, files);
  onProgress((1 + DOWNLOAD_SHARE) / 2);
  python.unpackArchive(await files.get(RULES)!.arrayBuffer(), "zip");
  const { answer } = python.pyimport("gnome_local.host").Host({ isPublicKey, publicKey, sign, verifies });
  onProgress(1);
  return answer;
}

async function fetchAll(folder: URL, onProgress: (fraction: number) => void): Promise<Map<string, Blob>> {
  const total = Object.values(BUILD.sizes).reduce((sum, size) => sum + size);
  let loaded = 0;
  const fetchOne = async (name: string): Promise<[string, Blob]> => {
    const chunks = [];
    const reader = (await open(new URL(name, folder))).getReader();
    for (let read; !(read = await reader.read()).done;) {
      chunks.push(read.value);
      onProgress(Math.min(1, (loaded += read.value.length) / total));
    }
    const file = new Blob(chunks, { type: name === WASM ? "application/wasm" : "" });
    if (file.size !== BUILD.sizes[name]) throw new Error(`${name} is damaged or cut short.`);
    return [name, file];
  };
  return new Map(await Promise.all([WASM, LIBRARY, RULES].map(fetchOne)));
}

async function open(url: URL): Promise<ReadableStream<Uint8Array<ArrayBuffer>>> {
  if (url.protocol === "file:") {
    return new Blob([new Uint8Array(process.getBuiltinModule("fs").readFileSync(url))]).stream();
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave the status ${response.status}.`);
  return response.body!;
}

function load(folder: URL, files: Map<string, Blob>): Promise<PyodideAPI> {
  const options = { createPyodideModule, lockFileContents: BUILD.lockFile };
  if (folder.protocol === "file:") {
    return loadPyodide({ ...options, indexURL: process.getBuiltinModule("url").fileURLToPath(folder) });
  }
  // Pyodide fetches its files itself. In this worker it gets those above, whatever type the web host gave them.
  globalThis.fetch = async (url) => new Response(files.get(String(url).slice(folder.href.length)));
  return loadPyodide({ ...options, indexURL: folder.href });
}
