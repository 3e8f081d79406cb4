/** Fetches a match together with its terms in words. */

import type { Client } from "gnome-rules-client";
import type { Snapshot } from "gnome-rules-client/api/v1/match";
import { MatchService, type Term } from "gnome-rules-client/api/v1/match_service";
import { useServer } from "../app/server";
import { useLoaded } from "../ui/hooks";

export function getWithTerms(client: Client, matchId: string, token?: string, signal?: AbortSignal) {
  return client.call(MatchService.method.getMatch, { matchId, includeTerms: true }, { token, signal });
}

/** The terms name the partners, so they are fetched again when a name changes. */
export function useTerms(matchId: string, token: string | undefined, { players }: Snapshot): Term[] {
  const { client } = useServer();
  const names = JSON.stringify(players.map(({ name }) => name));
  return useLoaded((signal) => getWithTerms(client, matchId, token, signal), [names]).value?.terms ?? [];
}
