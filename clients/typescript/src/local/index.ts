/** Runs the rules on this machine, with no server. Nothing else in the package imports this folder. */

import type { Transport } from "@connectrpc/connect";
import { launch } from "./launch.js";
import { transportTo, type Watchers } from "./transport.js";

export interface LocalOptions {
  /**
   * The name of an IndexedDB database, which keeps matches across reloads and shares them between tabs.
   * Without it they are kept in memory, which is the only choice in Node.
   */
  database?: string;
  /** Is called with a number from 0 to 1 while the runtime loads. */
  onProgress?: (fraction: number) => void;
}

/**
 * Loads the rules, for `new Client(await local(runtime))`. It throws if they cannot be loaded.
 *
 * `runtime` is the folder that `make runtime` wrote. In a browser it is a URL on the page's own origin, and
 * in Node it is a path.
 */
export async function local(runtime: string | URL, options: LocalOptions = {}): Promise<Transport> {
  const watchers: Watchers = new Set();
  const listener = {
    onProgress: (fraction: number) => options.onProgress?.(fraction),
    onChange: (matchId: string) => watchers.forEach((watcher) => watcher(matchId)),
  };
  try {
    return transportTo(await launch(runtime, options.database, listener), watchers);
  } catch (cause) {
    throw new Error(`The rules could not be loaded from ${runtime}. ${(cause as Error).message}`, { cause });
  }
}
