export interface Fault {
  /** 0 for the header, or the file as a whole. */
  seq: number;
  kind: "malformed" | "unknown" | "no_seed" | "commitment" | "chain" | "signature" | "receipt" | "host_key";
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
