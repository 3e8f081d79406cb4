/** Saves seats, invites, receipts and settings in the browser, so that they survive a reload. */

import type { Ticket } from "gnome-rules-client";
import type { ReceiptFields } from "gnome-rules-client/log";

/** What this browser has saved about one match. It is stored as JSON, so its keys must not change. */
export interface SavedMatch {
  tickets: Ticket[];
  invites?: string[];
  ownerToken?: string;
  /** Maps each invite that has been used to the seat that it gave. */
  seatOf?: Record<string, number>;
  /** A signed move's receipt is kept only while it is the newest, whose hash covers every earlier entry. */
  receipts: ReceiptFields[];
}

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
    ...(savedJson(`gnomes/match/${matchId}`) as Partial<SavedMatch>),
  };
}

export function saveMatch(matchId: string, more: Partial<SavedMatch>): void {
  storage.setItem(`gnomes/match/${matchId}`, JSON.stringify({ ...savedMatch(matchId), ...more }));
}

export function saveTicket(ticket: Ticket): void {
  const others = savedMatch(ticket.matchId).tickets.filter(({ seat }) => seat !== ticket.seat);
  saveMatch(ticket.matchId, { tickets: [...others, ticket].sort((a, b) => a.seat - b.seat) });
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
