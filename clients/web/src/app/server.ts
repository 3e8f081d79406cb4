/** Holds the client for the server that sent this page, with that server's games and bots. */

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Client } from "gnome-rules-client";
import type { Game } from "gnome-rules-client/api/v1/rules_service";

export interface Server {
  client: Client;
  games: Game[];
  bots: string[];
  /** True if the rules run in this browser, where nobody else can join or watch. */
  isLocal?: boolean;
  isReconnecting?: boolean;
}

/** The value is undefined in the offline viewer. */
export const ServerContext = createContext<Server | undefined>(undefined);

export function useServer(): Server {
  return useContext(ServerContext)!;
}
