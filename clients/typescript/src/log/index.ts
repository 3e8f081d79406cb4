/** A checker of a log's chain, commitment and signatures. It needs no server, and knows no game's rules. */

export { receiptFile, type ReceiptFields } from "../receipts.js";
export { checkLog, type CheckOptions, type Report } from "./check.js";
export type { Fault } from "./fault.js";
export { readReceipts } from "./records.js";
