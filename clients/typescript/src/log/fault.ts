/** Maps each kind of fault that can be found without a game's rules to its verdict. */
export const VERDICTS = {
  unreadable: "cannot_check",
  unknown: "cannot_check",
  no_seed: "cannot_check",
  other_receipts: "cannot_check",
  host_key: "invalid",
  seed: "invalid",
  header: "invalid",
  sequence: "invalid",
  chain: "invalid",
  entry: "invalid",
  illegal: "invalid",
  signed_move: "invalid",
  receipt: "invalid",
  signature: "invalid",
} as const;

export interface Fault {
  /** The faulty entry's number. It is 0 for the header, or for the file as a whole. */
  seq: number;
  kind: keyof typeof VERDICTS;
  message: string;
  /**
   * Marks a "receipt" fault where the host signed two histories, which the format calls a `conflict`. That is
   * no new `kind` here, because released programs may switch over all of them.
   */
  conflict?: true;
}

/** Is thrown to end a check at its first fault. */
export class FaultError extends Error {
  readonly fault: Fault;

  constructor(kind: Fault["kind"], seq: number, message: string) {
    super(message);
    this.fault = { seq, kind, message };
  }
}

export function conflict(seq: number, message: string): FaultError {
  const error = new FaultError("receipt", seq, message);
  error.fault.conflict = true;
  return error;
}
