/** Calls any service, given its generated descriptor. It adds tokens and request ids, and retries. */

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
import { ConnectionTracker, type Connection } from "./connection.js";
import { requestId } from "./crypto.js";
import { failureOf } from "./errors.js";
import { Backoff } from "./backoff.js";

const ATTEMPT_MS = 20_000;
/** A stream that misses two heartbeats is taken to be broken, since a lost network gives no other sign. */
const SILENCE_MS = 40_000;

export interface ConnectionOptions {
  apiKey?: string;
  /** How long the server may be unavailable before a call fails. The default is 30,000. Use Infinity in a page. */
  patienceMs?: number;
  /** Is called whenever the state of the connection changes. */
  onConnection?: (state: Connection) => void;
}

export interface CallOptions {
  /** The token of a seat, an owner, an entrant or the operator. Without one the caller is a spectator. */
  token?: string;
  /** Aborting the signal makes the call throw its reason, as `fetch` does. */
  signal?: AbortSignal;
}

export class Caller {
  readonly #transport: Transport;
  readonly #options: ConnectionOptions;
  readonly #connection: ConnectionTracker;

  /** `server` is the URL of the server's web port, or a transport such as `grpc(address)`. */
  constructor(server: string | Transport, options: ConnectionOptions = {}) {
    if (typeof server === "string" && !/^(https?:\/)?\//i.test(server)) {
      throw new TypeError(
        `"${server}" is not the URL of a web port. For a gRPC port, pass grpc("${server}").`,
      );
    }
    if (typeof server !== "string" && typeof server?.unary !== "function") {
      const hint = server instanceof Promise ? " This is a promise, so await it first." : "";
      throw new TypeError(`Expected the URL of a web port, or a transport.${hint}`);
    }
    this.#transport =
      typeof server === "string"
        ? createConnectTransport({ baseUrl: server, useBinaryFormat: true })
        : server;
    this.#options = options;
    this.#connection = new ConnectionTracker(options.onConnection);
  }

  /** Makes any call that has one response, such as `MatchService.method.listMatches`, and retries it. */
  async call<I extends DescMessage, O extends DescMessage>(
    method: DescMethodUnary<I, O>,
    fields: MessageInitShape<I>,
    { token, signal }: CallOptions = {},
  ): Promise<MessageShape<O>> {
    const request = { ...checked(method.input, fields) };
    // Every attempt carries the same id, which makes a retry idempotent.
    if ("requestId" in request) request.requestId ||= requestId();
    // A request that carries a log has no time-out, because the work grows with the length of the log.
    const timeoutMs = "log" in request ? undefined : ATTEMPT_MS;
    const attempt = () => this.#transport.unary(method, signal, timeoutMs, this.#headers(token), request);
    return (await this.retrying(attempt, signal)).message;
  }

  /** Makes any call that has a stream of responses. Unlike `follow`, it fails if the stream breaks. */
  stream<I extends DescMessage, O extends DescMessage>(
    method: DescMethodServerStreaming<I, O>,
    fields: MessageInitShape<I>,
    options: CallOptions = {},
  ): AsyncGenerator<MessageShape<O>, void> {
    return this.#open(method, checked(method.input, fields), options);
  }

  /**
   * Reads a stream and reopens it after every break, until the server ends it with OK.
   * `request` is called each time that the stream is opened, so that it can say where to resume.
   */
  async *follow<I extends DescMessage, O extends DescMessage>(
    method: DescMethodServerStreaming<I, O>,
    request: () => MessageInitShape<I>,
    options: CallOptions = {},
  ): AsyncGenerator<MessageShape<O>, void> {
    const backoff = this.#backoff(options.signal);
    try {
      for (;;) {
        const responses = this.#open(method, checked(method.input, request()), options, SILENCE_MS);
        try {
          for await (const response of responses) {
            backoff.reset();
            yield response;
          }
          return backoff.reset();
        } catch (error) {
          await backoff.waitAfter(error);
        }
      }
    } finally {
      this.#connection.ended(backoff);
    }
  }

  protected async retrying<T>(attempt: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const backoff = this.#backoff(signal);
    try {
      for (;;) {
        try {
          const result = await attempt();
          backoff.reset();
          return result;
        } catch (error) {
          await backoff.waitAfter(error);
        }
      }
    } finally {
      this.#connection.ended(backoff);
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
        clearTimeout(timer); // Time spent by the reader must not count as the server's silence.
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

  #backoff(signal?: AbortSignal): Backoff {
    return new Backoff(this.#options.patienceMs ?? 30_000, this.#connection, signal);
  }
}

/** Throws for a field of the wrong type, which inside the transport would look like a broken connection. */
function checked<I extends DescMessage>(schema: I, fields: MessageInitShape<I>): MessageShape<I> {
  const request = create(schema, fields);
  toBinary(schema, request);
  return request;
}

async function* only<T>(item: T): AsyncGenerator<T> {
  yield item;
}
