/** The entry point of `host.js`. Node imports `start`, and a browser runs the file as a worker. */

import type { Runtime, Start, WorkerMessage, WorkerRequest } from "../../typescript/src/local/protocol";
import { Host } from "./host";
import { startPython } from "./python";
import { BrowserStore, MemoryStore } from "./store";

export const start: Start = async (database, { onProgress, onChange }) => {
  if (database === undefined) return new Host(await startPython(onProgress), new MemoryStore(), onChange);
  if (!("indexedDB" in globalThis)) throw new Error("`database` needs IndexedDB, which only a browser has.");
  const otherTabs = new BroadcastChannel(`gnome-rules/${database}`);
  otherTabs.onmessage = ({ data }) => onChange(data);
  const announce = (matchId: string) => (onChange(matchId), otherTabs.postMessage(matchId));
  return new Host(await startPython(onProgress), new BrowserStore(database), announce);
};

if ("WorkerGlobalScope" in globalThis) {
  const post = (message: WorkerMessage) => postMessage(message);
  let runtime: Runtime;
  onmessage = async ({ data }: MessageEvent<WorkerRequest>) => {
    try {
      if ("call" in data) return post({ id: data.id, page: await runtime.call(data.call) });
      runtime = await start(data.database, {
        onProgress: (progress) => post({ progress }),
        onChange: (changed) => post({ changed }),
      });
      post({ id: data.id });
    } catch (error) {
      post({ id: data.id, error: (error as Error).message ?? String(error) });
    }
  };
}
