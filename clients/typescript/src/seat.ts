/** A seat that has joined: its moves, their signatures and their receipts. */

import type { MessageInitShape } from "@bufbuild/protobuf";
import { Code } from "@connectrpc/connect";
import type { CallOptions } from "./caller.js";
import type { Client, ClientOptions, WatchOptions } from "./client.js";
import { moveMessage, sign } from "./crypto.js";
import { CallFailed } from "./errors.js";
import type { CommandSchema, Preview } from "./gen/gnome_api/v1/game_pb.js";
import type { Choice, Prompt, Receipt, Snapshot, Update } from "./gen/gnome_api/v1/match_pb.js";
import { MatchService, type ValidateCommandResponse } from "./gen/gnome_api/v1/match_service_pb.js";
import { isGenuine, type ReceiptFields } from "./receipts.js";
import type { Ticket } from "./ticket.js";

/** A command's text, one of a prompt's choices, or a typed command. */
export type Move = string | Choice | MessageInitShape<typeof CommandSchema>;

export type Decide = (prompt: Prompt, snapshot: Snapshot) => Move | Promise<Move>;

export interface PlayOptions extends Omit<WatchOptions, "token"> {
  /** Sees every update, before `decide` does. */
  onUpdate?: (update: Update) => void;
}

type Abortable = Pick<CallOptions, "signal">;

const { method } = MatchService;

/** Made by `Client.join` or `Client.rejoin`. */
export class Seat {
  /** Those that this object was given, each checked against the header's host key. */
  readonly receipts: (Receipt & ReceiptFields)[] = [];
  readonly #client: Client;
  readonly #ticket: Ticket;
  readonly #onReceipt: ClientOptions["onReceipt"];

  constructor(
    client: Client,
    ticket: Ticket,
    onReceipt: ClientOptions["onReceipt"],
    joined?: Receipt & ReceiptFields,
  ) {
    this.#client = client;
    this.#ticket = ticket;
    this.#onReceipt = onReceipt;
    if (joined) this.#keep(joined);
  }

  /** A getter, so that logging a seat does not print its secrets. */
  get ticket(): Ticket {
    return this.#ticket;
  }

  async snapshot(options?: Abortable): Promise<Snapshot> {
    return (await this.#client.getMatch(this.ticket.matchId, this.#seated(options))).snapshot!;
  }

  watch(options?: Omit<WatchOptions, "token">): AsyncGenerator<Update, void> {
    return this.#client.watch(this.ticket.matchId, this.#seated(options));
  }

  validate(move: Move, options?: Abortable): Promise<ValidateCommandResponse> {
    return this.#client.call(method.validateCommand, this.#about(move), this.#seated(options));
  }

  async preview(move: Move, options?: Abortable): Promise<Preview> {
    return (await this.#client.call(method.previewCommand, this.#about(move), this.#seated(options)))
      .preview!;
  }

  async submit(prompt: Prompt, move: Move, options?: Abortable): Promise<Receipt> {
    let about = this.#about(move);
    // A signature covers text, and only the server knows how a typed command is written.
    if (about.move.case === "command" && this.ticket.privateKey) {
      about = this.#about(textOf(await this.validate(move, options)));
    }
    const signature = about.move.case === "text" ? this.#signature(prompt.hash, about.move.value) : "";
    const request = { ...about, promptId: prompt.id, signature };
    return this.#keep(
      (await this.#client.call(method.submitCommand, request, this.#seated(options))).receipt,
    );
  }

  async resign(options?: Abortable): Promise<Receipt> {
    const { matchId, headerHash } = this.ticket;
    const request = { matchId, signature: this.#signature(headerHash, "resign") };
    return this.#keep((await this.#client.call(method.resignMatch, request, this.#seated(options))).receipt);
  }

  /** Answers each of this seat's prompts with `decide`, and returns the last snapshot. */
  async play(decide: Decide, options: PlayOptions = {}): Promise<Snapshot> {
    let snapshot!: Snapshot;
    let answered = 0;
    for await (const update of this.watch(options)) {
      options.onUpdate?.(update);
      snapshot = update.snapshot!;
      const { prompt } = snapshot;
      // Another seat's resignation repeats the open prompt, which is answered only once.
      if (!prompt?.choices.length || prompt.id <= answered) continue;
      try {
        await this.submit(prompt, await decide(prompt, snapshot), options);
        answered = prompt.id;
      } catch (error) {
        if (!(error instanceof CallFailed && error.overtaken)) throw error;
      }
    }
    return snapshot;
  }

  #seated<T extends Abortable>(options?: T): Partial<T> & CallOptions {
    return { ...(options as T), token: this.ticket.token };
  }

  #about(given: Move) {
    const value = typeof given === "object" && "text" in given ? given.text : given;
    const move =
      typeof value === "string" ? ({ case: "text", value } as const) : ({ case: "command", value } as const);
    return { matchId: this.ticket.matchId, move };
  }

  #signature(hash: string, text: string): string {
    const { privateKey, seat } = this.ticket;
    return privateKey && sign(privateKey, moveMessage(hash, seat, text));
  }

  /** A receipt that does not hold would prove nothing later, so the time to complain is now. */
  #keep(receipt: Receipt | undefined): Receipt {
    if (!receipt || !isGenuine(receipt, this.ticket.matchId, this.ticket.hostKey)) {
      throw new CallFailed(Code.DataLoss, "The host did not sign its receipt.");
    }
    this.receipts.push(receipt);
    this.#onReceipt?.(receipt, this.ticket);
    return receipt;
  }
}

/** A typed command's text, or the refusal that submitting it would meet. */
function textOf({ refusal, text }: ValidateCommandResponse): string {
  if (!refusal) return text;
  const { code, rule, message, details } = refusal;
  const status = ["NOT_YOUR_TURN", "MATCH_OVER"].includes(code) ? Code.Aborted : Code.FailedPrecondition;
  throw new CallFailed(status, rule ? `${message} (${rule})` : message, code, { ...details, rule });
}
