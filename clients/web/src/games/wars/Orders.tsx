/** The bar under the field has the draft's measurements, the menu of orders, undo and the send button. */

import type { Rule } from "gnome-rules-client/api/v1/rules_service";
import { Intent, type Ordering } from "gnome-rules-client/api/wars/v1/table";
import { RuleText } from "../../ui/Rules";
import { capitalised, titled } from "../../ui/words";
import { ActionBar } from "../ActionBar";
import type { Turn } from "../game";
import { commandOf, worded, wordedDraft } from "./draft";
import { measures } from "./measures";
import { Bouts } from "./Melee";
import { unitToPlace } from "./placing";
import { inches } from "./plane";
import type { Planning } from "./planner";
import { Tools } from "./Tools";

export function Orders({ turn, planning }: { turn: Turn; planning: Planning }) {
  const { view, preview, current, objection, undo, startOver } = planning;
  const isPairing = view.phase?.kind.case === "pairing";
  return (
    <ActionBar turn={{ ...turn, refusal: undefined }} hint={hint(planning)}>
      <div class="draft-verdict">
        {Boolean(objection) && <Objection error={objection} rules={turn.rules} />}
        {isPairing && <Bouts planning={planning} />}
        <span class="measures" aria-live="polite" aria-busy={!current}>
          {preview && measures(preview, planning).join(" · ")}
        </span>
      </div>
      <div class="tools">
        <OrderMenu planning={planning} />
        <Tools planning={planning} />
      </div>
      <div class="sending">
        <button disabled={!undo} onClick={undo}>
          Undo
        </button>
        <button disabled={!startOver} onClick={startOver}>
          Start over
        </button>
        <button
          class="primary"
          disabled={current && Boolean(preview?.refusals.length)}
          onClick={planning.send}
        >
          Give the order
        </button>
      </div>
    </ActionBar>
  );
}

/** A refusal takes no more room than the measurements do. Its rule opens above the bar when asked for. */
function Objection({ error, rules }: { error: unknown; rules: Rule[] }) {
  const { message = String(error), rule: id } = error as { message?: string; rule?: string };
  const rule = rules.find((each) => each.id === id);
  return (
    <div class="objection" role="alert">
      <b>{capitalised(message)}</b>
      {rule && (
        <details>
          <summary>Rule {id}</summary>
          <RuleText rule={rule} />
        </details>
      )}
    </div>
  );
}

function OrderMenu({ planning: { view, choices, choice, draft, quarry, edit } }: { planning: Planning }) {
  return (
    <select
      aria-label="Order"
      value={choice ? choices.indexOf(choice) : -1}
      onChange={(event) => edit({ draft: commandOf(choices[Number(event.currentTarget.value)]!), quarry })}
    >
      {!choice && <option value={-1}>{wordedDraft(draft, view)}</option>}
      {[...new Set(choices.map(({ group }) => group))].map((heading) => (
        <optgroup label={heading}>
          {choices.map(
            (each, index) =>
              each.group === heading && (
                <option value={index}>
                  {draft.kind.case === "pair" ? `Suggestion ${index + 1}` : worded(each, view)}
                </option>
              ),
          )}
        </optgroup>
      ))}
    </select>
  );
}

function hint(planning: Planning): string {
  const { view, selected, draft } = planning;
  const { phase, units, figures } = view;
  const who = typeof selected === "number" ? `${titled(figures[selected]!.profile)} ${selected}` : "The gun";
  switch (phase?.kind.case) {
    case "deploying":
      if (selected !== undefined) return `${who}: point where it should stand.`;
      return `Deploy ${unitToPlace(planning)!.name}: ${draft.kind.case === "place" ? "select or drag a figure" : "point in your zone, or drag it"}.`;
    case "declaring":
      return `${units[phase.kind.value.unit]!.name}: hold, move, or point at an enemy to charge.`;
    case "pairing":
      if (selected !== undefined) return `${who}: point at its new foe.`;
      return "Pair the melee: to change a bout, point at a figure and a foe.";
    case "treating":
      return `${titled(figures[phase.kind.value.medic]!.profile)} ${phase.kind.value.medic}: point at a fallen friend to treat.`;
    case "ordering":
      if (selected === "gun") return "Drag the gun, or point along its path. Its crew go with it.";
      if (selected !== undefined) return `${who}: point along its path, or at its target.`;
      return `${units[phase.kind.value.unit]!.name}: ${unitHint(planning, phase.kind.value)}.`;
    default:
      return "";
  }
}

function unitHint({ view, draft }: Planning, { intent, bonus, target }: Ordering): string {
  if (draft.kind.case === "shell") return "point where the shell should land";
  if (draft.kind.case === "orders") return "select or drag a figure to go on drawing";
  if (target !== undefined) return `the charge at ${view.units[target]!.name} gains ${inches(bonus)}`;
  if (intent === Intent.HOLD) return "they stay where they are, so point at an enemy or hold";
  return "point at a place or an enemy, or drag a figure";
}
