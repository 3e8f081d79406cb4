/** Starts the runtime: in a worker in a browser, and in the calling thread in Node. */

import type { Call, Listener, Page, Runtime, Start, WorkerMessage, WorkerRequest } from "./protocol.js";

/** A static import of node:url would break a browser's bundle, and a page is compiled without Node's types. */
declare const process: { getBuiltinModule(name: "url"): { pathToFileURL(path: string): URL } };

export function launch(folder: string | URL, database: string | undefined, listener: Listener) {
  const start = typeof location === "undefined" ? inThisThread : inWorker;
  return start(String(folder).replace(/\/?$/, "/host.js"), database, listener);
}

async function inThisThread(script: string, database: string | undefined, listener: Listener) {
  const url = script.startsWith("file:")
    ? script
    : process.getBuiltinModule("url").pathToFileURL(script).href;
  const { start }: { start: Start } = await import(/* webpackIgnore: true */ /* @vite-ignore */ url);
  return start(database, listener);
}

async function inWorker(script: string, database: string | undefined, listener: Listener): Promise<Runtime> {
  if (location.protocol === "file:") throw new Error("A page opened from disk cannot run them. Serve it.");
  const worker = new Worker(script, { type: "module" });
  const pending = new Map<number, { resolve: (page: Page) => void; reject: (error: Error) => void }>();
  let requests = 0;
  const ask = (request: { database: string | undefined } | { call: Call }) =>
    new Promise<Page>((resolve, reject) => {
      pending.set(++requests, { resolve, reject });
      worker.postMessage({ id: requests, ...request } satisfies WorkerRequest);
    });
  worker.onmessage = ({ data }: MessageEvent<WorkerMessage>) => {
    if ("progress" in data) return listener.onProgress(data.progress);
    if ("changed" in data) return listener.onChange(data.changed);
    const caller = pending.get(data.id);
    pending.delete(data.id);
    if (data.error === undefined) caller?.resolve(data.page!);
    else caller?.reject(new Error(data.error));
  };
  worker.onerror = (event) => {
    event.preventDefault();
    for (const { reject } of pending.values()) reject(new Error(event.message || `${script} did not load.`));
    pending.clear();
  };
  try {
    await ask({ database });
  } catch (error) {
    worker.terminate();
    throw error;
  }
  return { call: (call) => ask({ call }) };
}
