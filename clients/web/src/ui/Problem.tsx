/** What went wrong, shown where it went wrong, with the rule at stake. */

import { useContext } from "preact/hooks";
import { ServerContext } from "../app/server";
import { RuleText } from "./Rules";

/** `error` is text, an Error, a CallFailed or a refusal. */
export function Problem({ error }: { error: unknown }) {
  const games = useContext(ServerContext)?.games ?? [];
  if (!error) return null;
  const { message = String(error), rule: id } = error as { message?: string; rule?: string };
  const rule = games.flatMap((game) => game.rules).find((each) => each.id === id);
  return (
    <div class="problem" role="alert">
      <b>{message}</b>
      {rule && <RuleText rule={rule} />}
    </div>
  );
}

/** A whole page that is still loading, or never will. */
export function Pending({ error }: { error: unknown }) {
  if (!error) return <p class="loading">Loading…</p>;
  return (
    <section class="panel narrow">
      <h1>That did not work</h1>
      <Problem error={error} />
      {useContext(ServerContext) && <a href="#/">Back to the lobby</a>}
    </section>
  );
}
