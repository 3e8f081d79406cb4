/** The format's kinds of fault that can be told without a game's rules, and the verdict that each brings. */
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
  /** 0 for the header, or the file as a whole. */
  seq: number;
  kind: keyof typeof VERDICTS;
  message: string;
}

/** Ends a check at its first fault. */
export class Found extends Error {
  readonly fault: Fault;

  constructor(kind: Fault["kind"], seq: number, message: string) {
    super(message);
    this.fault = { seq, kind, message };
  }
}
