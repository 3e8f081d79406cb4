/** How a call fails. */

import { BinaryReader } from "@bufbuild/protobuf/wire";
import { Code, ConnectError } from "@connectrpc/connect";

/** The server refused, or could not be reached in time. */
export class CallFailed extends Error {
  override readonly name = "CallFailed";
  /** The rulebook's id, such as "S22". Empty if no rule of the game is at stake. */
  readonly rule: string;
  readonly details: Record<string, string>;

  constructor(
    readonly status: Code,
    message: string,
    /** The refusal's, such as "NOT_YOUR_TURN". Empty if the server never answered. */
    readonly code = "",
    { rule = "", ...details }: Record<string, string> = {},
  ) {
    super(message);
    this.rule = rule;
    this.details = details;
  }

  /** The move merely came too late, or during a pause. The stream says what to do next. */
  get overtaken(): boolean {
    return this.status === Code.Aborted || this.code === "PAUSED";
  }
}

/** What a proxy, or the transport's own size limit, answers in the server's place. */
const LASTING = [Code.Unimplemented, Code.Unauthenticated, Code.PermissionDenied, Code.ResourceExhausted];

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
  return LASTING.includes(error.code)
    ? new CallFailed(error.code, error.rawMessage)
    : new CallFailed(Code.Unavailable, `The server cannot be reached: ${error.rawMessage}`);
}

/** Its `reason` and `metadata`. Google's definitions would be a large dependency for these two fields. */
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
