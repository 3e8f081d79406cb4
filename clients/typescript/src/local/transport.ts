/** A transport that hands each call to the runtime, so that `Client` works as it does with a server. */

import {
  create,
  fromJson,
  toJson,
  type DescMessage,
  type JsonObject,
  type MessageInitShape,
  type MessageShape,
} from "@bufbuild/protobuf";
import { Code, type Transport } from "@connectrpc/connect";
import { CallFailed } from "../errors.js";
import type { Call, Page, Runtime } from "./protocol.js";

/** `Client` takes a stream that stays silent for 40 seconds to be broken. */
const HEARTBEAT_MS = 15_000;

/** These are the server's statuses. Any other refusal is FailedPrecondition. */
const STATUSES: Record<string, Code> = {
  MALFORMED: Code.InvalidArgument,
  BAD_OPTION: Code.InvalidArgument,
  BAD_LOG: Code.InvalidArgument,
  BAD_SIGNATURE: Code.InvalidArgument,
  NO_SUCH_GAME: Code.InvalidArgument,
  NO_SUCH_SEAT: Code.InvalidArgument,
  PROMPT_CLOSED: Code.Aborted,
  NO_SUCH_MATCH: Code.NotFound,
  NO_TOKEN: Code.Unauthenticated,
  WRONG_TOKEN: Code.PermissionDenied,
  REQUEST_REUSED: Code.AlreadyExists,
  UNIMPLEMENTED: Code.Unimplemented,
};

/** The owner of the set calls each function in it whenever a match changes. */
export type Watchers = Set<(matchId: string) => void>;

export function transportTo(runtime: Runtime, watchers: Watchers): Transport {
  async function* responses<I extends DescMessage, O extends DescMessage>(
    method: { name: string; input: I; output: O },
    fields: MessageInitShape<I>,
    headers: HeadersInit | undefined,
    signal: AbortSignal | undefined,
  ): AsyncGenerator<MessageShape<O>, void> {
    const request = toJson<DescMessage>(method.input, create<I>(method.input, fields)) as JsonObject;
    const token = new Headers(headers).get("authorization")?.replace(/^Bearer /, "") ?? "";
    const alarm = new Alarm();
    const watcher = (matchId: string) => matchId === request.matchId && alarm.ring();
    watchers.add(watcher);
    try {
      let page: Page | undefined;
      do {
        if (page?.idle) await alarm.wait(signal);
        signal?.throwIfAborted();
        page = await ask(runtime, { method: method.name, request, token, cursor: page?.cursor });
        signal?.throwIfAborted();
        // A newer runtime may send fields that are unknown here, as a newer server may.
        for (const each of page.responses)
          yield fromJson<O>(method.output, each, { ignoreUnknownFields: true });
        if (page.refusal) throw refused(page.refusal);
      } while (page.cursor !== undefined);
    } finally {
      watchers.delete(watcher);
    }
  }
  const envelope = () => ({ header: new Headers(), trailer: new Headers() });
  return {
    async unary(method, signal, _timeoutMs, headers, fields) {
      const answer = responses(method, fields, headers, signal);
      const message = (await answer.next()).value!;
      await answer.return();
      return { ...envelope(), stream: false, service: method.parent, method, message };
    },
    async stream(method, signal, _timeoutMs, headers, requests) {
      const first = await requests[Symbol.asyncIterator]().next();
      const message = responses(method, first.value, headers, signal);
      return { ...envelope(), stream: true, service: method.parent, method, message };
    },
  };
}

/** Any error but a CallFailed would be taken for an outage, and retried. */
function ask(runtime: Runtime, call: Call): Promise<Page> {
  return runtime.call(call).catch((error: Error) => {
    throw new CallFailed(Code.Internal, error.message, "HOST_FAULT");
  });
}

function refused({ code, rule, message, details }: NonNullable<Page["refusal"]>): CallFailed {
  const status = STATUSES[code] ?? Code.FailedPrecondition;
  return new CallFailed(status, rule ? `${message} (${rule})` : message, code, { ...details, rule });
}

/** Wakes an idle stream. It remembers a change that came while the stream was not waiting. */
class Alarm {
  #rung = false;
  #wake = () => {};

  readonly ring = (): void => {
    this.#rung = true;
    this.#wake();
  };

  /** Returns when the alarm has rung, the call is aborted, or a heartbeat is due. */
  async wait(signal: AbortSignal | undefined): Promise<void> {
    const timer = setTimeout(this.ring, HEARTBEAT_MS);
    signal?.addEventListener("abort", this.ring);
    if (!this.#rung && !signal?.aborted) await new Promise<void>((resolve) => (this.#wake = resolve));
    signal?.removeEventListener("abort", this.ring);
    clearTimeout(timer);
    this.#rung = false;
  }
}
