/** A seat that has joined a match. It signs and sends moves, and checks their receipts. */

import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { Code } from "@connectrpc/connect";
import type { CallOptions } from "./caller.js";
import type { Client, ClientOptions, WatchOptions } from "./client.js";
import { digest, moveMessage, sign } from "./crypto.js";
import { CallFailed } from "./errors.js";
import type { CommandSchema, Preview } from "./gen/gnome_api/v1/game_pb.js";
import {
  ReceiptSchema,
  type Choice,
  type Prompt,
  type Receipt,
  type Snapshot,
  type Update,
} from "./gen/gnome_api/v1/match_pb.js";
import { MatchService, type ValidateCommandResponse } from "./gen/gnome_api/v1/match_service_pb.js";
import { isWhollyGenuine, type ReceiptFields } from "./receipts.js";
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
  /** One receipt for each command that this object sent, checked against the header's host key. */
  readonly receipts: (Receipt & ReceiptFields)[] = [];
  /** Those, and the host's notes of late moves and its signature on the ending. */
  readonly evidence: (Receipt & ReceiptFields)[] = [];
  readonly #client: Client;
  readonly #ticket: Ticket;
  readonly #onReceipt: ClientOptions["onReceipt"];

  constructor(
    client: Client,
    ticket: Ticket,
    onReceipt: ClientOptions["onReceipt"],
    joined?: { receipt: Receipt & ReceiptFields; sent: string },
  ) {
    this.#client = client;
    this.#ticket = ticket;
    this.#onReceipt = onReceipt;
    if (joined) this.#saveReceipt(joined.receipt, joined.sent);
  }

  /** This is a getter, so that logging a seat does not print its secrets. */
  get ticket(): Ticket {
    return this.#ticket;
  }

  async snapshot(options?: Abortable): Promise<Snapshot> {
    const { snapshot } = await this.#client.getMatch(this.ticket.matchId, this.#withToken(options));
    this.#saveEnding(snapshot);
    return snapshot!;
  }

  async *watch(options?: Omit<WatchOptions, "token">): AsyncGenerator<Update, void> {
    for await (const update of this.#client.watch(this.ticket.matchId, this.#withToken(options))) {
      this.#saveEnding(update.snapshot);
      yield update;
    }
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
    const text = fields.move.case === "text" ? fields.move.value : undefined;
    const signature = text === undefined ? "" : this.#signature(prompt.hash, text);
    const request = { ...fields, promptId: prompt.id, signature };
    const { receipt } = await this.#client
      .call(method.submitCommand, request, this.#withToken(options))
      .catch((error: unknown) => {
        if (error instanceof CallFailed) this.#saveLateNote(error.details, prompt, text ?? "");
        throw error;
      });
    // Only the server knows how a typed command is written, so its text cannot be compared.
    const compared = text ?? receipt?.command.split("/").slice(3).join("/");
    return this.#saveReceipt(receipt, `move/${prompt.id}/${compared}`);
  }

  async resign(options?: Abortable): Promise<Receipt> {
    const { matchId, headerHash } = this.ticket;
    const request = { matchId, signature: this.#signature(headerHash, "resign") };
    const { receipt } = await this.#client.call(method.resignMatch, request, this.#withToken(options));
    return this.#saveReceipt(receipt, "resign");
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

  #saveEnding(snapshot: Snapshot | undefined): void {
    const ending = snapshot?.ending;
    if (!ending || this.evidence.some((each) => each.endSignature === ending.endSignature)) return;
    this.#saveReceipt(ending);
  }

  #saveLateNote(details: Record<string, string>, prompt: Prompt, text: string): void {
    if (!details.command_signature) return;
    const { matchId, hostKey, seat } = this.ticket;
    const sent = `late/${prompt.id}/${details.arrived_at}/${digest(new TextEncoder().encode(text))}`;
    const note = create(ReceiptSchema, {
      matchId,
      hostKey,
      seq: Number(details.closed_by_seq),
      hash: details.closed_by_hash,
      signature: details.signature,
      command: `${seat}/${sent}`,
      commandSignature: details.command_signature,
    });
    this.#saveReceipt(note, sent);
  }

  /** `sent` is the seat's command as a receipt states it, less the seat. Throws unless the receipt is sound. */
  #saveReceipt(receipt: Receipt | undefined, sent?: string): Receipt {
    const { matchId, hostKey, seat } = this.ticket;
    if (!receipt || !isWhollyGenuine(receipt, matchId, hostKey)) {
      throw new CallFailed(Code.DataLoss, "The host did not sign its receipt.");
    }
    // Protobuf sends a lone surrogate as U+FFFD, and so does a round trip through UTF-8.
    const expected = new TextDecoder().decode(new TextEncoder().encode(`${seat}/${sent}`));
    if (sent && receipt.command && receipt.command !== expected) {
      const message = `The host's receipt for entry ${receipt.seq} is for another command than the one that was sent.`;
      throw new CallFailed(Code.DataLoss, message);
    }
    if (sent && !sent.startsWith("late/")) this.receipts.push(receipt);
    this.evidence.push(receipt);
    tryToSave("A receipt", () => this.#onReceipt?.(receipt, this.ticket));
    return receipt;
  }
}

/** Full storage must not cost a player the seat or a move, so a failure to save is only a warning. */
export function tryToSave(what: string, save: () => void): void {
  try {
    save();
  } catch (error) {
    console.warn(`${what} could not be saved: ${error}. Play goes on.`);
  }
}

/** Returns a typed command's text, or throws the failure that submitting the command would. */
function validatedText({ refusal, text }: ValidateCommandResponse): string {
  if (!refusal) return text;
  const { code, rule, message, details } = refusal;
  const status = ["NOT_YOUR_TURN", "MATCH_OVER"].includes(code) ? Code.Aborted : Code.FailedPrecondition;
  throw new CallFailed(status, rule ? `${message} (${rule})` : message, code, { ...details, rule });
}
