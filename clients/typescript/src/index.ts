/** Exports the client. Message types are in `gnome-rules-client/api/…`, and the checker in `…/log`. */

export { Code } from "@connectrpc/connect";
export type { CallOptions, ConnectionOptions } from "./caller.js";
export type { Connection } from "./connection.js";
export { Client, type ClientOptions, type JoinOptions, type WatchOptions } from "./client.js";
export { CallFailed } from "./errors.js";
export { receiptFile } from "./receipts.js";
export type { Decide, Move, PlayOptions, Seat } from "./seat.js";
export type { Ticket } from "./ticket.js";
