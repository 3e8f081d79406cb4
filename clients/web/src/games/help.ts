/** Looks up what the server says that a card does. The offline viewer has no server, and so no help. */

import { useContext } from "preact/hooks";
import { ServerContext } from "../app/server";
import { spoken } from "../ui/words";

/** Returns a function from a card's name, as words, to its help. */
export function useCardHelp(gameId: string): (name: string) => string {
  const entries = Object.entries(
    useContext(ServerContext)?.games.find(({ id }) => id === gameId)?.cardHelp ?? {},
  );
  return (name) => {
    const place = (part: string) => ` ${name} `.indexOf(` ${spoken(part)} `);
    return entries
      .filter(([part]) => place(part) >= 0)
      .sort(([a], [b]) => place(a) - place(b))
      .map(([, help]) => help)
      .join(" ");
  };
}
