/** The bar under the field has the menu of unit orders, the draft's measurements and the send button. */

import type { Choice } from "gnome-rules-client/api/v1/match";
import { Cover } from "gnome-rules-client/api/wars/v1/scenario";
import type { Preview, View } from "gnome-rules-client/api/wars/v1/wars";
import { counted, spoken, titled } from "../../ui/words";
import { ActionBar } from "../ActionBar";
import { arm, type Turn } from "../game";
import { commandOf, planOf, worded, type Mover } from "./draft";
import { inches } from "./plane";
import type { Planning } from "./planner";
import { chance } from "./Plans";

/** Canister has an outcome for every number of hits, and the unlikely ones would fill the bar. */
const NOTABLE_PER_MILLION = 50_000;

export function Orders({ view, turn, planning }: { view: View; turn: Turn; planning: Planning }) {
  const { preview, choice, narrowed, selected, touched, set } = planning;
  const { choices } = turn.prompt;
  const choose = (chosen: Choice) => set({ draft: commandOf(chosen), choice: chosen, narrowed });
  const listed = choices.findIndex(({ text }) => text === choice?.text);
  const objection = planning.error ?? preview?.refusals[0];
  return (
    <ActionBar turn={{ ...turn, refusal: objection ?? turn.refusal }} hint={hint(view, planning)}>
      <span class="measures" aria-live="polite" aria-busy={!planning.current}>
        {preview && measures(preview, planning).join(" · ")}
      </span>
      <select
        aria-label="Order"
        value={listed}
        onChange={(event) => choose(choices[Number(event.currentTarget.value)]!)}
      >
        {listed < 0 && (
          <option value={-1}>
            {choice ? worded(choice.text, view) : `${titled(planning.draft.kind.case)}, as drawn`}
          </option>
        )}
        {[...new Set(choices.map(({ group }) => group))].map((heading) => (
          <optgroup label={heading}>
            {choices.map(
              ({ text, group }, index) =>
                group === heading && <option value={index}>{worded(text, view)}</option>,
            )}
          </optgroup>
        ))}
      </select>
      {narrowed
        ?.filter((each) => each !== choice)
        .map((each) => (
          <button class="small" onClick={() => choose(each)}>
            {worded(each.text, view)}
          </button>
        ))}
      {selected !== undefined && turn.prompt.kind === "orders" && (
        <MoverTools mover={selected} planning={planning} />
      )}
      <span class="grow" />
      {touched && <button onClick={() => set({})}>Start over</button>}
      <button class="primary" onClick={planning.send}>
        Give the order
      </button>
    </ActionBar>
  );
}

function MoverTools({ mover, planning }: { mover: Mover; planning: Planning }) {
  const { path, target, late } = planOf(planning.orders, mover);
  const shots =
    planning.preview?.figures.find(({ figure }) => figure === mover)?.targets.filter(({ odds }) => odds) ??
    [];
  return (
    <>
      {shots.length > 0 && (
        <select
          aria-label="Target"
          value={target ?? ""}
          onChange={({ currentTarget: { value } }) =>
            planning.replan(mover, { target: value ? Number(value) : undefined, late: path.length > 0 })
          }
        >
          <option value="">No target</option>
          {shots.map(({ figure, odds }) => (
            <option value={figure}>
              Figure {figure}: {chance(odds)}
            </option>
          ))}
        </select>
      )}
      {target !== undefined && path.length > 0 && (
        <button class="small" onClick={() => planning.replan(mover, { late: !late })}>
          Fires {late ? "after" : "before"} moving ⇄
        </button>
      )}
      {path.length > 0 && (
        <button class="small" onClick={() => planning.replan(mover, { path: path.slice(0, -1) })}>
          Undo leg
        </button>
      )}
      <button class="small" onClick={() => planning.select(undefined)}>
        Whole unit
      </button>
    </>
  );
}

function hint({ phase, units, figures }: View, { selected, draft }: Planning): string {
  switch (phase?.kind.case) {
    case "declaring":
      return `${units[phase.kind.value.unit]!.name}: say what the bears mean to do.`;
    case "pairing":
      return "Pair the melee: point at a figure, then at its foe.";
    case "treating":
      return "Point at a fallen friend to treat.";
  }
  if (selected === "gun") return "Drag the gun, or point along its path.";
  if (selected !== undefined)
    return `${titled(figures[selected]!.profile)} ${selected}: point along its path, or at its target.`;
  const name = units[arm(phase?.kind, "ordering")?.unit ?? -1]?.name;
  return `${name}: ${draft.kind.case === "shell" ? "point where the shell should land" : "point at a place or an enemy, or drag a figure"}.`;
}

function measures(preview: Preview, { selected, orders }: Planning): string[] {
  const aimed = preview.figures
    .filter(({ figure }) => (selected ?? figure) === figure && planOf(orders, figure).target !== undefined)
    .flatMap(({ targets: [shot] }) => (shot?.odds ? [shot] : []));
  const shot = aimed.length === 1 ? aimed[0] : undefined;
  const { range, cover, needed } = shot ?? preview.gun ?? {};
  const left =
    selected === "gun" ? preview.gun?.left : preview.figures.find(({ figure }) => figure === selected)?.left;
  const chances = [
    ...new Set(
      aimed
        .map(({ odds }) => odds!)
        .sort((a, b) => a.perMillion - b.perMillion)
        .map(chance),
    ),
  ];
  const notable = preview.odds.filter(
    ({ outcome, perMillion }) => !outcome.startsWith("hits") || perMillion >= NOTABLE_PER_MILLION,
  );
  return [
    left !== undefined && (left < 0 ? `${inches(-left)} too far` : `${inches(left)} left`),
    range !== undefined && `range ${inches(range)}`,
    cover && (cover === Cover.OPEN ? "in the open" : `${spoken(Cover[cover])} cover`),
    needed && `hits on ${needed}+`,
    shot && `${chance(shot.odds)} to fell it`,
    aimed.length > 1 &&
      `${counted(aimed.length, "shot")} at ${chances[0]}${chances[1] ? ` to ${chances.at(-1)}` : ""}`,
    ...notable.map((odds) => `${odds.outcome}: ${chance(odds)}`),
  ].filter((part) => typeof part === "string");
}
