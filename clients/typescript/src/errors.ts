/** The client's one error, and the conversion of transport errors into it. */

import { BinaryReader } from "@bufbuild/protobuf/wire";
import { Code, ConnectError } from "@connectrpc/connect";

/** The server refused a call, or could not be reached in time. */
export class CallFailed extends Error {
  override readonly name = "CallFailed";
  /** The id of the rule that was broken, such as "S22". It is empty if no rule of the game applies. */
  readonly rule: string;
  readonly details: Record<string, string>;

  constructor(
    readonly status: Code,
    message: string,
    /** The refusal's code, such as "NOT_YOUR_TURN". It is empty if the server never answered. */
    readonly code = "",
    { rule = "", ...details }: Record<string, string> = {},
  ) {
    super(message);
    this.rule = rule;
    this.details = details;
  }

  /**
   * True if a move was refused only because something else happened first, such as a time-out or a pause.
   * The match's stream says what comes next.
   */
  get overtaken(): boolean {
    return this.status === Code.Aborted || ["PAUSED", "MATCH_OVER", "CONCEDED"].includes(this.code);
  }
}

/** A proxy or the transport's size limit can give these statuses, and retrying would not help. */
const PERMANENT = [Code.Unimplemented, Code.Unauthenticated, Code.PermissionDenied, Code.ResourceExhausted];
/** These are the only HTTP statuses below 500 that ask for the same request again. */
const TRANSIENT_HTTP = [408, 425, 429];
/** The transport leaves these HTTP statuses as Unknown. */
const FROM_HTTP: Record<number, Code> = {
  405: Code.Unimplemented,
  413: Code.ResourceExhausted,
  431: Code.ResourceExhausted,
  501: Code.Unimplemented,
  505: Code.Unimplemented,
};

/**
 * A broken connection comes as Unknown, Aborted, Internal or InvalidArgument, depending on the platform and
 * on where it broke. The server's own answers all have an ErrorInfo, so the rest become Unavailable.
 */
export function failureOf(thrown: unknown): CallFailed {
  if (thrown instanceof CallFailed) return thrown;
  const error = ConnectError.from(thrown);
  for (const detail of error.details) {
    if ("type" in detail && detail.type === "google.rpc.ErrorInfo") {
      return new CallFailed(error.code, error.rawMessage, ...readErrorInfo(detail.value));
    }
  }
  // The transport keeps the status of a response that is neither gRPC nor Connect only in its message.
  const http = Number(/^HTTP (\d{3})$/.exec(error.rawMessage)?.[1]);
  if (http in FROM_HTTP || (http < 500 && !TRANSIENT_HTTP.includes(http))) {
    const message = `The server, or a proxy in front of it, refused the request with HTTP status ${http}.`;
    return new CallFailed(FROM_HTTP[http] ?? error.code, message);
  }
  return PERMANENT.includes(error.code)
    ? new CallFailed(error.code, error.rawMessage)
    : new CallFailed(Code.Unavailable, `The server cannot be reached: ${error.rawMessage}`);
}

/** Reads `reason` and `metadata` by hand, since Google's definitions would be a large dependency. */
function readErrorInfo(bytes: Uint8Array): [string, Record<string, string>] {
  const text = (message: Uint8Array, number: number) => new TextDecoder().decode(field(message, number)[0]);
  return [text(bytes, 1), Object.fromEntries(field(bytes, 3).map((pair) => [text(pair, 1), text(pair, 2)]))];
}

function field(message: Uint8Array, wanted: number): Uint8Array[] {
  const values = [];
  for (const reader = new BinaryReader(message); reader.pos < reader.len;) {
    const [number, wireType] = reader.tag();
    if (number === wanted) values.push(reader.bytes());
    else reader.skip(wireType, number);
  }
  return values;
}
