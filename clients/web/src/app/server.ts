/** The server that this page came from, and what it offers. */

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Client } from "gnome-rules-client";
import type { Game } from "gnome-rules-client/api/v1/rules_service";

export interface Server {
  client: Client;
  games: Game[];
  bots: string[];
}

/** Undefined in an offline viewer. */
export const ServerContext = createContext<Server | undefined>(undefined);

export function useServer(): Server {
  return useContext(ServerContext)!;
}
