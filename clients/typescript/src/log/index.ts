/** Checks a log's hash chain, seed commitment and signatures, with no server and no game's rules. */

export { receiptFile, type ReceiptFields } from "../receipts.js";
export { checkLog, type CheckOptions, type Report } from "./check.js";
export type { Fault } from "./fault.js";
export type { Intervention } from "./interventions.js";
export { readReceipts } from "./records.js";
