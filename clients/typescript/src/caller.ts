/** Calls to any service, given its generated descriptor: tokens, request ids, retries and resuming. */

import {
  create,
  toBinary,
  type DescMessage,
  type DescMethodServerStreaming,
  type DescMethodUnary,
  type MessageInitShape,
  type MessageShape,
} from "@bufbuild/protobuf";
import type { Transport } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { requestId } from "./crypto.js";
import { failureOf } from "./errors.js";
import { Patience } from "./patience.js";

const ATTEMPT_MS = 20_000;
/** Two heartbeats and a margin. A cable that was pulled gives no other sign. */
const SILENCE_MS = 40_000;

/** "reconnecting" while any call or stream waits for the server, and "connected" once none does. */
export type Connection = "connected" | "reconnecting";

export interface ConnectionOptions {
  apiKey?: string;
  /** How long the server may be away before a call fails. The default is 30,000, and a page wants Infinity. */
  patienceMs?: number;
  /** Told of each change. */
  onConnection?: (state: Connection) => void;
}

export interface CallOptions {
  /** A seat's, owner's, entrant's or operator's. Without one the caller is a spectator. */
  token?: string;
  /** Aborting it throws its reason, as `fetch` does. */
  signal?: AbortSignal;
}

export class Caller {
  readonly #transport: Transport;
  readonly #options: ConnectionOptions;
  #troubled = 0;

  /** `server` is the URL of the server's web port, or a transport such as `grpc(address)`. */
  constructor(server: string | Transport, options: ConnectionOptions = {}) {
    if (typeof server === "string" && !/^(https?:\/)?\//i.test(server)) {
      throw new TypeError(
        `"${server}" is not the URL of a web port. For a gRPC port, pass grpc("${server}").`,
      );
    }
    this.#transport =
      typeof server === "string"
        ? createConnectTransport({ baseUrl: server, useBinaryFormat: true })
        : server;
    this.#options = options;
  }

  /** Any call with one response, such as `MatchService.method.listMatches`. Fills in `requestId`, and retries. */
  async call<I extends DescMessage, O extends DescMessage>(
    method: DescMethodUnary<I, O>,
    fields: MessageInitShape<I>,
    { token, signal }: CallOptions = {},
  ): Promise<MessageShape<O>> {
    const request = { ...checked(method.input, fields) };
    // Every attempt carries the same id, which makes a retry safe.
    if ("requestId" in request) request.requestId ||= requestId();
    // Checking a log takes as long as the log is.
    const timeoutMs = "log" in request ? undefined : ATTEMPT_MS;
    const attempt = () => this.#transport.unary(method, signal, timeoutMs, this.#headers(token), request);
    return (await this.retrying(attempt, signal)).message;
  }

  /** Any call with a stream of responses. It fails at the first break: `follow` does not. */
  stream<I extends DescMessage, O extends DescMessage>(
    method: DescMethodServerStreaming<I, O>,
    fields: MessageInitShape<I>,
    options: CallOptions = {},
  ): AsyncGenerator<MessageShape<O>, void> {
    return this.#open(method, checked(method.input, fields), options);
  }

  /**
   * A stream that is opened again after every break, until the server ends it with OK.
   * `request` is asked at each opening, so that it can say where to resume.
   */
  async *follow<I extends DescMessage, O extends DescMessage>(
    method: DescMethodServerStreaming<I, O>,
    request: () => MessageInitShape<I>,
    options: CallOptions = {},
  ): AsyncGenerator<MessageShape<O>, void> {
    const patience = this.#patience(options.signal);
    try {
      for (;;) {
        const responses = this.#open(method, checked(method.input, request()), options, SILENCE_MS);
        try {
          for await (const response of responses) {
            patience.restore();
            yield response;
          }
          return;
        } catch (error) {
          await patience.waitAfter(error);
        }
      }
    } finally {
      patience.restore();
    }
  }

  protected async retrying<T>(attempt: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const patience = this.#patience(signal);
    try {
      for (;;) {
        try {
          return await attempt();
        } catch (error) {
          await patience.waitAfter(error);
        }
      }
    } finally {
      patience.restore();
    }
  }

  async *#open<I extends DescMessage, O extends DescMessage>(
    method: DescMethodServerStreaming<I, O>,
    request: MessageShape<I>,
    { token, signal }: CallOptions,
    silenceMs?: number,
  ): AsyncGenerator<MessageShape<O>, void> {
    signal?.throwIfAborted();
    const stop = new AbortController();
    const abort = () => stop.abort();
    const watchdog = () => (silenceMs ? setTimeout(abort, silenceMs) : undefined);
    signal?.addEventListener("abort", abort);
    let timer = watchdog();
    try {
      const headers = this.#headers(token);
      const opened = await this.#transport.stream(method, stop.signal, undefined, headers, only(request));
      for await (const response of opened.message) {
        clearTimeout(timer); // The time that the reader takes is not the server's silence.
        yield response;
        stop.signal.throwIfAborted();
        timer = watchdog();
      }
    } catch (error) {
      signal?.throwIfAborted();
      throw failureOf(error);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      abort(); // A browser allows only six streams to a host, so one that is no longer read must close.
    }
  }

  #headers(token?: string): Record<string, string> {
    const { apiKey } = this.#options;
    return { ...(token && { authorization: `Bearer ${token}` }), ...(apiKey && { "x-api-key": apiKey }) };
  }

  #patience(signal?: AbortSignal): Patience {
    const { patienceMs = 30_000, onConnection } = this.#options;
    const onTrouble = (troubled: boolean) => {
      this.#troubled += troubled ? 1 : -1;
      if (this.#troubled === Number(troubled)) onConnection?.(troubled ? "reconnecting" : "connected");
    };
    return new Patience(patienceMs, onTrouble, signal);
  }
}

/** A field of the wrong type throws here. Inside the transport it would pass for a broken connection. */
function checked<I extends DescMessage>(schema: I, fields: MessageInitShape<I>): MessageShape<I> {
  const request = create(schema, fields);
  toBinary(schema, request);
  return request;
}

async function* only<T>(item: T): AsyncGenerator<T> {
  yield item;
}
