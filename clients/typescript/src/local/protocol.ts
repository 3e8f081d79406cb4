/** What the local transport and the runtime say to each other. Messages are in protobuf's JSON form. */

import type { JsonObject } from "@bufbuild/protobuf";

export interface Call {
  /** The name of an RPC, such as "GetMatch". */
  method: string;
  request: JsonObject;
  token: string;
  /** Where a stream goes on, as its last page said. */
  cursor?: number;
}

/** The answer to a call. A stream is read one page at a time. */
export interface Page {
  responses: JsonObject[];
  /** A refusal comes after the responses, and ends the call. */
  refusal?: { code: string; rule: string; message: string; details: Record<string, string> };
  /** It is present if the stream goes on. */
  cursor?: number;
  /** True if the stream has nothing more until the match changes. */
  idle?: boolean;
}

export interface Runtime {
  call(call: Call): Promise<Page>;
}

export interface Listener {
  onProgress(fraction: number): void;
  onChange(matchId: string): void;
}

/** The runtime's `host.js` exports this function. */
export type Start = (database: string | undefined, listener: Listener) => Promise<Runtime>;

/** The first request starts the worker, and every later one is a call. */
export type WorkerRequest = { id: number } & ({ database: string | undefined } | { call: Call });

export type WorkerMessage =
  { id: number; page?: Page; error?: string } | { progress: number } | { changed: string };
