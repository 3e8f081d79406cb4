/** What outlives a reload: seats, invites, receipts and settings. */

import type { Ticket } from "gnome-rules-client";
import type { Receipt } from "gnome-rules-client/api/v1/match";

/** What this browser holds of one match. */
export interface Keepsakes {
  tickets: Ticket[];
  invites?: string[];
  ownerToken?: string;
  /** The newest. Its hash covers every entry before it. */
  receipt?: Receipt;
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
  return { tickets: [], ...attempt(() => JSON.parse(storage.getItem(`gnomes/match/${matchId}`) ?? "{}")) };
}

export function keep(matchId: string, more: Partial<Keepsakes>): void {
  storage.setItem(`gnomes/match/${matchId}`, JSON.stringify({ ...kept(matchId), ...more }));
}

export function keepSeat(receipt: Receipt, ticket: Ticket): void {
  const held = kept(ticket.matchId);
  keep(ticket.matchId, {
    tickets: [...held.tickets.filter(({ seat }) => seat !== ticket.seat), ticket].sort(
      (a, b) => a.seat - b.seat,
    ),
    receipt: held.receipt && held.receipt.seq > receipt.seq ? held.receipt : receipt,
  });
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
