/** A seat that has joined a match. It signs and sends moves, and checks their receipts. */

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
  /** Is called with every update, before `decide` is. */
  onUpdate?: (update: Update) => void;
}

type Abortable = Pick<CallOptions, "signal">;

const { method } = MatchService;

/** Get a seat from `Client.join` or `Client.rejoin`. */
export class Seat {
  /** The receipts that this object has received. Each has been checked against the header's host key. */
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
    if (joined) this.#saveReceipt(joined);
  }

  /** This is a getter, so that logging a seat does not print its secrets. */
  get ticket(): Ticket {
    return this.#ticket;
  }

  async snapshot(options?: Abortable): Promise<Snapshot> {
    return (await this.#client.getMatch(this.ticket.matchId, this.#withToken(options))).snapshot!;
  }

  watch(options?: Omit<WatchOptions, "token">): AsyncGenerator<Update, void> {
    return this.#client.watch(this.ticket.matchId, this.#withToken(options));
  }

  validate(move: Move, options?: Abortable): Promise<ValidateCommandResponse> {
    return this.#client.call(method.validateCommand, this.#moveFields(move), this.#withToken(options));
  }

  async preview(move: Move, options?: Abortable): Promise<Preview> {
    return (await this.#client.call(method.previewCommand, this.#moveFields(move), this.#withToken(options)))
      .preview!;
  }

  async submit(prompt: Prompt, move: Move, options?: Abortable): Promise<Receipt> {
    let fields = this.#moveFields(move);
    // A signature covers text, and only the server knows how a typed command is written.
    if (fields.move.case === "command" && this.ticket.privateKey) {
      fields = this.#moveFields(validatedText(await this.validate(move, options)));
    }
    const signature = fields.move.case === "text" ? this.#signature(prompt.hash, fields.move.value) : "";
    const request = { ...fields, promptId: prompt.id, signature };
    return this.#saveReceipt(
      (await this.#client.call(method.submitCommand, request, this.#withToken(options))).receipt,
    );
  }

  async resign(options?: Abortable): Promise<Receipt> {
    const { matchId, headerHash } = this.ticket;
    const request = { matchId, signature: this.#signature(headerHash, "resign") };
    return this.#saveReceipt(
      (await this.#client.call(method.resignMatch, request, this.#withToken(options))).receipt,
    );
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

  #withToken<T extends Abortable>(options?: T): Partial<T> & CallOptions {
    return { ...(options as T), token: this.ticket.token };
  }

  #moveFields(given: Move) {
    const value = typeof given === "object" && "text" in given ? given.text : given;
    const move =
      typeof value === "string" ? ({ case: "text", value } as const) : ({ case: "command", value } as const);
    return { matchId: this.ticket.matchId, move };
  }

  #signature(hash: string, text: string): string {
    const { privateKey, seat } = this.ticket;
    return privateKey && sign(privateKey, moveMessage(hash, seat, text));
  }

  /** Checks the host's signature first, because a receipt that does not verify would prove nothing. */
  #saveReceipt(receipt: Receipt | undefined): Receipt {
    if (!receipt || !isGenuine(receipt, this.ticket.matchId, this.ticket.hostKey)) {
      throw new CallFailed(Code.DataLoss, "The host did not sign its receipt.");
    }
    this.receipts.push(receipt);
    this.#onReceipt?.(receipt, this.ticket);
    return receipt;
  }
}

/** Returns a typed command's text, or throws the failure that submitting the command would. */
function validatedText({ refusal, text }: ValidateCommandResponse): string {
  if (!refusal) return text;
  const { code, rule, message, details } = refusal;
  const status = ["NOT_YOUR_TURN", "MATCH_OVER"].includes(code) ? Code.Aborted : Code.FailedPrecondition;
  throw new CallFailed(status, rule ? `${message} (${rule})` : message, code, { ...details, rule });
}
