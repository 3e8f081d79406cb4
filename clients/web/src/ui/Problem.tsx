/** Shows an error next to the control that caused it, with the text of the rule that it cites. */

import { useContext } from "preact/hooks";
import type { Rule } from "gnome-rules-client/api/v1/rules_service";
import { ServerContext } from "../app/server";
import { RuleText } from "./Rules";

/**
 * `error` is a string, an Error, a CallFailed or a refusal. Its rule is looked up in `rules`, which must be
 * one game's, because two games can use the same id.
 */
export function Problem({ error, rules = [] }: { error: unknown; rules?: Rule[] }) {
  if (!error) return null;
  const { message = String(error), rule: id } = error as { message?: string; rule?: string };
  const rule = rules.find((each) => each.id === id);
  return (
    <div class="problem" role="alert">
      <b>{message}</b>
      {rule && <RuleText rule={rule} />}
    </div>
  );
}

/** Stands in for a page that is still loading, or that failed to load. */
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
