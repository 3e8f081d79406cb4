/** The client, which creates, joins and watches matches, and fetches their logs. */

import type { MessageInitShape } from "@bufbuild/protobuf";
import { Code, type Transport } from "@connectrpc/connect";
import { Caller, type CallOptions, type ConnectionOptions } from "./caller.js";
import { CallFailed } from "./errors.js";
import { Status, type Receipt, type Update } from "./gen/gnome_api/v1/match_pb.js";
import {
  MatchService,
  type CreateMatchRequestSchema,
  type CreateMatchResponse,
  type GetMatchResponse,
} from "./gen/gnome_api/v1/match_service_pb.js";
import { ReplayService } from "./gen/gnome_api/v1/replay_service_pb.js";
import type { ReceiptFields } from "./receipts.js";
import { Seat, tryToSave } from "./seat.js";
import { newJoinAttempt, type JoinAttempt, type Ticket } from "./ticket.js";

export interface ClientOptions extends ConnectionOptions {
  /** Is called with each receipt of each seat, once it has been checked. Save it here. A throw is only logged. */
  onReceipt?: (receipt: Receipt & ReceiptFields, ticket: Ticket) => void;
}

export interface JoinOptions {
  name?: string;
  /** Whether the seat signs its moves. The default is true. */
  sign?: boolean;
  /**
   * A store such as `localStorage`. An invite works once, so the request is saved here before it is sent.
   * Joining again with the same invite and storage then gives the same seat, even after a reload in mid-call.
   */
  storage?: Pick<Storage, "getItem" | "setItem" | "removeItem">;
  signal?: AbortSignal;
}

export interface WatchOptions extends CallOptions {
  /** The last `seq` already seen. The default, 0, starts from the beginning. */
  afterSeq?: number;
  /** Fills each snapshot's `text`. */
  includeText?: boolean;
}

/** Every method throws CallFailed if the server refuses the call, or is unavailable for `patienceMs`. */
export class Client extends Caller {
  readonly #onReceipt: ClientOptions["onReceipt"];

  /** `server` is the URL of the server's web port, or a transport such as `grpc(address)`. */
  constructor(server: string | Transport, options: ClientOptions = {}) {
    super(server, options);
    this.#onReceipt = options.onReceipt;
  }

  createMatch(
    request: MessageInitShape<typeof CreateMatchRequestSchema>,
    options?: CallOptions,
  ): Promise<CreateMatchResponse> {
    return this.call(MatchService.method.createMatch, request, options);
  }

  getMatch(matchId: string, options?: CallOptions): Promise<GetMatchResponse> {
    return this.call(MatchService.method.getMatch, { matchId }, options);
  }

  /** Reads the header, then joins with fresh entropy and a key that is used for this seat alone. */
  async join(matchId: string, invite: string, options: JoinOptions = {}): Promise<Seat> {
    const { name = "", sign = true, storage, signal } = options;
    const key = `gnomes/join/${matchId}/${invite}`;
    // A private match shows its header to an invite. Anything else is left for JoinMatch to refuse.
    const token = /^invite\d+-[0-9a-f]+$/.exec(invite.trim())?.[0];
    const fresh = async () =>
      newJoinAttempt((await this.getMatch(matchId, { token, signal })).header, name, sign);
    const attempt: JoinAttempt = JSON.parse(storage?.getItem(key) ?? "null") ?? (await fresh());
    tryToSave("The request to join", () => storage?.setItem(key, JSON.stringify(attempt)));
    const { request, hostKey, privateKey } = attempt;
    const joined = await this.call(MatchService.method.joinMatch, { ...request, matchId, invite }, { signal })
      // A malformed request took no seat. It is forgotten, so that the next attempt can use another name.
      .catch((error: unknown) => {
        if (error instanceof CallFailed && error.status === Code.InvalidArgument) storage?.removeItem(key);
        throw error;
      });
    const { headerHash, entropy, publicKey } = request;
    const ticket = { matchId, seat: joined.seat, headerHash, hostKey, token: joined.seatToken, privateKey };
    const receipt = { ...joined.receipt!, entropy, publicKey };
    const sent = `join/${headerHash}/${entropy}/${publicKey}/${request.name}`;
    return new Seat(this, ticket, this.#onReceipt, { receipt, sent });
  }

  /** Takes a seat again from its ticket, without calling the server. */
  rejoin(ticket: Ticket): Seat {
    return new Seat(this, ticket, this.#onReceipt);
  }

  /** Yields each update once and in order, reconnecting as needed, until the match is over. */
  async *watch(matchId: string, options: WatchOptions = {}): AsyncGenerator<Update, void> {
    let { afterSeq = 0 } = options;
    let hadPrompt: boolean | undefined;
    const request = () => ({ matchId, afterSeq, includeText: options.includeText });
    for await (const { kind } of this.follow(MatchService.method.watchMatch, request, options)) {
      if (kind.case !== "update") continue;
      const { seq, snapshot } = kind.value;
      // A resumed stream opens with the current snapshot, which is a repeat unless it adds the prompt.
      const repeat = seq === afterSeq && Boolean(snapshot?.prompt) === hadPrompt;
      [afterSeq, hadPrompt] = [seq, Boolean(snapshot?.prompt)];
      if (!repeat) yield kind.value;
      if (snapshot?.status === Status.FINISHED || snapshot?.status === Status.ABORTED) return;
    }
    throw new CallFailed(Code.Unavailable, "The stream ended before the match did.");
  }

  /** Fetches the log file of a match that is over. */
  exportLog(matchId: string, options: CallOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    return this.retrying(async () => {
      const chunks = [];
      for await (const { chunk } of this.stream(ReplayService.method.exportLog, { matchId }, options)) {
        chunks.push(chunk as Uint8Array<ArrayBuffer>);
      }
      return new Uint8Array(await new Blob(chunks).arrayBuffer());
    }, options.signal);
  }
}
