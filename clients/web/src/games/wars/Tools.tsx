/** The controls beside the menu of orders, which depend on the prompt and on what is selected. */

import { counted } from "../../ui/words";
import { arm } from "../game";
import { command, commandOf, planOf, quarryOf, worded, type Mover, type Plan } from "./draft";
import { chance } from "./measures";
import { figureByFigure, inRanks, unitToPlace } from "./placing";
import type { Planning } from "./planner";
import { replan } from "./pointing";

export function Tools({ planning }: { planning: Planning }) {
  const { view, choices, choice, selected, quarry, edit } = planning;
  const phase = view.phase?.kind.case;
  if (phase === "deploying") return <PlacingTools planning={planning} />;
  if (phase === "ordering" && selected !== undefined)
    return <MoverTools mover={selected} planning={planning} />;
  const offered = choices.filter(
    (each) => phase === "declaring" || (quarry !== undefined && quarryOf(each, view) === quarry),
  );
  return offered.map((each) => (
    <button
      class="small"
      aria-pressed={each === choice}
      onClick={() => edit({ draft: commandOf(each), quarry })}
    >
      {worded(each, view)}
    </button>
  ));
}

function PlacingTools({ planning }: { planning: Planning }) {
  const { view, draft, placement, current, edit } = planning;
  const [unit, inBlock] = [unitToPlace(planning)!, arm(draft.kind, "deploy")];
  const waiting = view.units.filter(({ reserve, seat }) => reserve && seat === view.viewer);
  const named = arm(view.phase?.kind, "deploying")!.unit;
  const choose = (id: number) =>
    edit({ draft: command({ case: "deploy", value: { unit: id === named ? undefined : id } }) });
  return (
    <>
      {waiting.length > 1 && (
        <select
          aria-label="Unit"
          value={unit.id}
          onChange={(event) => choose(Number(event.currentTarget.value))}
        >
          {waiting.map(({ id, name }) => (
            <option value={id}>{name}</option>
          ))}
        </select>
      )}
      {inBlock && !unit.gun && unit.figures.length > 1 && (
        <select
          aria-label="Ranks"
          value={inBlock.ranks ?? 2}
          onChange={(event) => edit(inRanks(planning, { ranks: Number(event.currentTarget.value) }))}
        >
          {unit.figures.map((_, index) => (
            <option value={index + 1}>{counted(index + 1, "rank")}</option>
          ))}
        </select>
      )}
      <button
        class="small"
        aria-pressed={!inBlock}
        disabled={!placement || !current}
        onClick={() => edit(inBlock ? figureByFigure(planning) : inRanks(planning, {}))}
      >
        Figure by figure
      </button>
    </>
  );
}

function MoverTools({ mover, planning }: { mover: Mover; planning: Planning }) {
  const { path, target, late } = planOf(planning.orders, mover);
  const change = (plan: Plan) => planning.edit(replan(planning, mover, plan));
  const measured = planning.preview?.figures.find(({ figure }) => figure === mover);
  const shots = measured?.targets.filter(({ odds }) => odds) ?? [];
  return (
    <>
      <button class="small" onClick={() => planning.edit({})}>
        Deselect
      </button>
      {path.length > 0 && (
        <button class="small" onClick={() => change({ path: path.slice(0, -1) })}>
          Remove leg
        </button>
      )}
      {shots.length > 0 && (
        <select
          aria-label="Target"
          value={target ?? ""}
          onChange={({ currentTarget: { value } }) =>
            change({ target: value ? Number(value) : undefined, late: path.length > 0 })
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
        <button class="small" onClick={() => change({ late: !late })}>
          Fires {late ? "after" : "before"} moving ⇄
        </button>
      )}
    </>
  );
}
