/** Saves seats, invites, receipts and settings in the browser, so that they survive a reload. */

import type { Ticket } from "gnome-rules-client";
import type { ReceiptFields } from "gnome-rules-client/log";

/** What this browser has saved about one match. It is stored as JSON, so its keys must not change. */
export interface SavedMatch {
  tickets: Ticket[];
  invites?: string[];
  ownerToken?: string;
  /** The token that shows a private match to a spectator. */
  spectatorToken?: string;
  /** Whether the other seats are all bots. Only a rematch has this, since it has no invites to tell by. */
  againstBots?: boolean;
  /** The fragment of a person's own link to the tournament that the match belongs to. */
  tournamentLink?: string;
  /** When this browser first held a seat, in milliseconds since the epoch. */
  seatedAt?: number;
  /** Maps each invite that has been used to the seat that it gave. */
  seatOf?: Record<string, number>;
  /** A signed move's receipt is kept only while it is the newest, whose hash covers every earlier entry. */
  receipts: ReceiptFields[];
}

const MATCH_PREFIX = "gnomes/match/";

const unsaved = new Map<string, string>();

/** Wraps localStorage, and falls back to memory if the browser forbids it or it is full. */
export const storage = {
  getItem(key: string): string | null {
    return unsaved.get(key) ?? attempt(() => localStorage.getItem(key)) ?? null;
  },
  setItem(key: string, value: string): void {
    unsaved.set(key, value);
    attempt(() => (localStorage.setItem(key, value), unsaved.delete(key)));
  },
  removeItem(key: string): void {
    unsaved.delete(key);
    attempt(() => localStorage.removeItem(key));
  },
};

/** Returns false if the browser forbids storage, or if something that was to be saved did not fit. */
export function canKeepSeats(): boolean {
  storage.setItem("gnomes/probe", "x".repeat(1000));
  const fits = !unsaved.size;
  storage.removeItem("gnomes/probe");
  return fits;
}

export function savedJson(key: string): unknown {
  return attempt(() => JSON.parse(storage.getItem(key) ?? "null"));
}

type Setting = "name" | "pace" | "api-key" | "click-guard" | `automatic-with-${string}` | `learned/${string}`;

export function setting(name: Setting) {
  const key = `gnomes/${name}`;
  return { get: () => storage.getItem(key) ?? "", set: (value: string) => storage.setItem(key, value) };
}

export function savedMatch(matchId: string): SavedMatch {
  return {
    tickets: [],
    receipts: [],
    ...(savedJson(MATCH_PREFIX + matchId) as Partial<SavedMatch>),
  };
}

export function saveMatch(matchId: string, more: Partial<SavedMatch>): void {
  storage.setItem(MATCH_PREFIX + matchId, JSON.stringify({ ...savedMatch(matchId), ...more }));
}

/** Lists the matches in which this browser holds a seat, newest first. */
export function seatedMatchIds(): string[] {
  return [...new Set([...(attempt(() => Object.keys(localStorage)) ?? []), ...unsaved.keys()])]
    .filter((key) => key.startsWith(MATCH_PREFIX))
    .map((key) => key.slice(MATCH_PREFIX.length))
    .map((id) => ({ id, ...savedMatch(id) }))
    .filter(({ tickets }) => tickets.length)
    .sort((a, b) => (b.seatedAt ?? 0) - (a.seatedAt ?? 0))
    .map(({ id }) => id);
}

/** Only the browser that created a match knows which seats are bots, as those have no invite. */
export function isAgainstBots(matchId: string, seat: number | undefined): boolean {
  const { againstBots, invites } = savedMatch(matchId);
  return againstBots ?? invites?.every((invite, each) => !invite || each === seat) ?? false;
}

export function saveTicket(ticket: Ticket): void {
  const { tickets, seatedAt = Date.now() } = savedMatch(ticket.matchId);
  const others = tickets.filter(({ seat }) => seat !== ticket.seat);
  saveMatch(ticket.matchId, { seatedAt, tickets: [...others, ticket].sort((a, b) => a.seat - b.seat) });
}

export function saveSeat(receipt: ReceiptFields, ticket: Ticket): void {
  const held = savedMatch(ticket.matchId);
  const isSame = ({ seq, command }: ReceiptFields) =>
    seq === receipt.seq && (command ?? "") === receipt.command;
  const receipts = [...held.receipts.filter((each) => !isSame(each)), receipt].sort((a, b) => a.seq - b.seq);
  saveTicket(ticket);
  saveMatch(ticket.matchId, {
    receipts: receipts.filter(
      (each) =>
        each.entropy !== undefined ||
        each.endSignature ||
        /^\d+\/late\//.test(each.command ?? "") ||
        each === receipts.at(-1),
    ),
  });
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
