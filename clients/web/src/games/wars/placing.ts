/** Edits a deployment, which is a point and ranks, or a point for each figure. */

import type { Choice } from "gnome-rules-client/api/v1/match";
import type { Unit } from "gnome-rules-client/api/wars/v1/table";
import type { Point } from "../../ui/pieces";
import { arm } from "../game";
import { command, commandOf, type Mover } from "./draft";
import type { Pointed } from "./picking";
import { apart, middleOf, minus, plus } from "./plane";
import type { Edit, Planning } from "./planner";

/** A press this near to one of the menu's places chooses that place. */
export const SPOT_RADIUS = 70;

export function unitToPlace({ view, draft }: Planning): Unit | undefined {
  const named = arm(view.phase?.kind, "deploying")?.unit;
  const chosen = (arm(draft.kind, "deploy") ?? arm(draft.kind, "place"))?.unit;
  return view.units[chosen ?? named ?? -1];
}

/** Returns the menu's places for the unit that is being placed in ranks. */
export function spots({ choices, draft }: Planning): { at: Point; choice: Choice }[] {
  const drafted = arm(draft.kind, "deploy");
  return choices.flatMap((choice) => {
    const { at, unit } = arm(commandOf(choice).kind, "deploy") ?? {};
    return drafted && at && unit === drafted.unit ? [{ at, choice }] : [];
  });
}

/** Returns the unit in ranks, as it stands in the draft but for `change`. */
export function inRanks(planning: Planning, change: { at?: Point; ranks?: number }): Edit {
  const { draft } = planning;
  const { unit } = (arm(draft.kind, "deploy") ?? arm(draft.kind, "place"))!;
  const value = { unit, at: centreOf(planning), ranks: arm(draft.kind, "deploy")?.ranks, ...change };
  return { draft: command({ case: "deploy", value }) };
}

/** Returns the same places as exact points, with the first figure selected. */
export function figureByFigure(planning: Planning): Edit {
  const draft = command({ case: "place", value: planning.placement! });
  return { draft, selected: unitToPlace(planning)!.figures[0] };
}

export function afterPressInZone(planning: Planning, { mover, figure, point }: Pointed): Edit | undefined {
  const { draft, selected } = planning;
  if (figure && mover === undefined) return undefined;
  if (draft.kind.case === "deploy") {
    const spot = spots(planning).find(({ at }) => apart(at, point) <= SPOT_RADIUS);
    return inRanks(planning, { at: spot?.at ?? point });
  }
  if (mover !== undefined) return { selected: mover === selected ? undefined : mover };
  if (selected === undefined) return undefined;
  const { figures } = unitToPlace(planning)!;
  const next = selected === "gun" ? undefined : figures[figures.indexOf(selected) + 1];
  return { draft: placed(planning, selected, point), selected: next };
}

export function afterDragInZone(planning: Planning, { mover, point }: Pointed, to: Point): Edit {
  if (planning.draft.kind.case === "place") return { draft: placed(planning, mover!, to), selected: mover };
  return inRanks(planning, { at: plus(centreOf(planning)!, minus(to, point)) });
}

function centreOf({ draft, placement }: Planning): Point | undefined {
  return arm(draft.kind, "deploy")?.at ?? placement?.gun ?? middleOf(placement?.positions ?? []);
}

function placed(planning: Planning, mover: Mover, to: Point) {
  const { positions, gun, unit } = planning.placement!;
  const { figures } = unitToPlace(planning)!;
  const moved = positions.map((at, index) => (figures[index] === mover ? to : at));
  return command({ case: "place", value: { positions: moved, gun: mover === "gun" ? to : gun, unit } });
}
