/** What outlives a reload: seats, invites, receipts and settings. */

import type { Ticket } from "gnome-rules-client";
import type { ReceiptFields } from "gnome-rules-client/log";

/** What this browser holds of one match. */
export interface Keepsakes {
  tickets: Ticket[];
  invites?: string[];
  ownerToken?: string;
  /** The seat that each used invite gave. */
  seatOf?: Record<string, number>;
  /** Those of the joins, which note what was sent, and the newest, whose hash covers every entry before it. */
  receipts: ReceiptFields[];
}

const unsaved = new Map<string, string>();

/** localStorage, with memory in its place where the browser forbids it or it is full. */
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

export function setting(name: "name" | "pace" | "api-key") {
  const key = `gnomes/${name}`;
  return { get: () => storage.getItem(key) ?? "", set: (value: string) => storage.setItem(key, value) };
}

export function kept(matchId: string): Keepsakes {
  return {
    tickets: [],
    receipts: [],
    ...attempt(() => JSON.parse(storage.getItem(`gnomes/match/${matchId}`) ?? "{}")),
  };
}

export function keep(matchId: string, more: Partial<Keepsakes>): void {
  storage.setItem(`gnomes/match/${matchId}`, JSON.stringify({ ...kept(matchId), ...more }));
}

export function keepSeat(receipt: ReceiptFields, ticket: Ticket): void {
  const held = kept(ticket.matchId);
  const receipts = [...held.receipts.filter(({ seq }) => seq !== receipt.seq), receipt].sort(
    (a, b) => a.seq - b.seq,
  );
  keep(ticket.matchId, {
    tickets: [...held.tickets.filter(({ seat }) => seat !== ticket.seat), ticket].sort(
      (a, b) => a.seat - b.seat,
    ),
    receipts: receipts.filter((each) => each.entropy !== undefined || each === receipts.at(-1)),
  });
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
