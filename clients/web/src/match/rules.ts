/** Finds the rulebook under which a match is played. */

import { RulesService, type Game, type Rule } from "gnome-rules-client/api/v1/rules_service";
import { useServer } from "../app/server";
import { useLoaded } from "../ui/hooks";

/** Returns the rules of the revision that the log's header names. An earlier one's are empty until loaded. */
export function useRules(newest: Game | undefined, header: Uint8Array): Rule[] {
  const { client } = useServer();
  const { value } = useLoaded(
    async (signal) => {
      const { rules } = JSON.parse(new TextDecoder().decode(header)) as { rules: number };
      if (rules === newest?.revision) return newest;
      const { games } = await client.call(RulesService.method.listGames, { rules }, { signal });
      return games.find(({ id }) => id === newest?.id);
    },
    [header],
  );
  return value?.rules ?? [];
}
