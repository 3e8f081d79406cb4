/** Says what a click or a drag does to the draft, for each kind of prompt. */

import { Intent, Status, type Figure } from "gnome-rules-client/api/wars/v1/table";
import type { Point } from "../../ui/pieces";
import { arm } from "../game";
import { command, commandOf, firingAt, planOf, quarryOf, replanned, type Mover, type Plan } from "./draft";
import { paired } from "./pairing";
import type { Pointed } from "./picking";
import { afterDragInZone, afterPressInZone } from "./placing";
import { minus, plus } from "./plane";
import type { Edit, Planning } from "./planner";

/** Returns undefined if the press changes nothing. */
export function afterPress(planning: Planning, pointed: Pointed): Edit | undefined {
  const { figure, mover, point } = pointed;
  const standing = figure?.status === Status.STANDING ? figure : undefined;
  const { view, selected } = planning;
  const foe = standing && standing.side !== view.sides[view.viewer!] ? standing : undefined;
  switch (view.phase?.kind.case) {
    case "deploying":
      return afterPressInZone(planning, pointed);
    case "pairing":
      return standing && afterFighter(planning, standing);
    case "treating":
      return afterPressOnRounds(planning, pointed);
    case "declaring":
      return foe && afterEnemyUnit(planning, foe);
  }
  if (mover !== undefined) return { selected: mover === selected ? undefined : mover };
  if (foe) return afterEnemy(planning, foe);
  return standing ? undefined : afterGround(planning, point);
}

/** Dragging a figure restarts its path, and dragging its ghost adds a leg. `planning` is as the drag began. */
export function afterDrag(planning: Planning, grabbed: Pointed, to: Point): Edit {
  if (planning.view.phase?.kind.case === "deploying") return afterDragInZone(planning, grabbed, to);
  const before = grabbed.isGhost ? planOf(planning.orders, grabbed.mover!).path : [];
  return replan(planning, grabbed.mover!, { path: [...before, to] });
}

/** Moves the end of a path, or a place in the zone, by one step of an arrow key. */
export function afterNudge(planning: Planning, grabbed: Pointed, step: Point): Edit {
  const { mover, point } = grabbed;
  if (planning.view.phase?.kind.case === "deploying")
    return afterDragInZone(planning, grabbed, plus(point, step));
  const { path } = planOf(planning.orders, mover!);
  return replan(planning, mover!, { path: [...path.slice(0, -1), plus(path.at(-1) ?? point, step)] });
}

/** Changes one mover's plan. The crew that serve a gun keep their places around it as it is hauled. */
export function replan({ view, orders, preview }: Planning, mover: Mover, change: Plan): Edit {
  let changed = replanned(orders, mover, change);
  for (const id of mover === "gun" ? (preview?.gun?.crew ?? []) : []) {
    const { at, unit } = view.figures[id]!;
    const offset = minus(at!, view.units[unit]!.gun!.at!);
    changed = replanned(changed, id, { path: changed.gunPath.map((point) => plus(point, offset)) });
  }
  return { draft: command({ case: "orders", value: changed }), selected: mover };
}

export function afterFighter({ view, draft, selected }: Planning, { id, side }: Figure): Edit | undefined {
  const { own, foes } = arm(view.phase?.kind, "pairing")!;
  if (!own.includes(id) && !foes.includes(id)) return undefined;
  if (typeof selected !== "number" || view.figures[selected]!.side === side) {
    return { selected: selected === id ? undefined : id };
  }
  const bouts = paired(arm(draft.kind, "pair")!.bouts, selected, id);
  return { draft: command({ case: "pair", value: { bouts } }) };
}

function afterPressOnRounds({ draft }: Planning, { figure, point }: Pointed): Edit | undefined {
  if (figure?.status === Status.DOWN)
    return { draft: command({ case: "treat", value: { patient: figure.id } }) };
  const treatment = arm(draft.kind, "treat");
  if (!treatment || figure?.status === Status.STANDING) return undefined;
  return {
    draft: command({
      case: "treat",
      value: { patient: treatment.patient, path: [...treatment.path, point] },
    }),
  };
}

function afterEnemy(planning: Planning, foe: Figure): Edit | undefined {
  const { draft, orders, selected } = planning;
  if (typeof selected === "number") {
    const { path, target } = planOf(orders, selected);
    return replan(planning, selected, {
      target: target === foe.id ? undefined : foe.id,
      late: path.length > 0,
    });
  }
  if (draft.kind.case === "shell") return { draft: shellAt(foe.at!), quarry: foe.unit };
  // Paths that were drawn one by one are not given up for a single click. The unit's orders are only offered.
  if (draft.kind.case === "orders") return { quarry: foe.unit };
  const withFire = firingAt(draft, foe.unit);
  return withFire ? { draft: withFire, quarry: foe.unit } : afterEnemyUnit(planning, foe);
}

function afterEnemyUnit({ view, choices }: Planning, { unit }: Figure): Edit {
  const listed = choices.find((each) => quarryOf(each, view) === unit);
  // The menu holds only the likeliest orders. The preview says what is wrong with another, if anything is.
  const unlisted =
    view.phase?.kind.case === "declaring"
      ? command({ case: "declare", value: { intent: Intent.CHARGE, target: unit } })
      : command({ case: "fire", value: { target: unit } });
  return { draft: listed ? commandOf(listed) : unlisted, quarry: unit };
}

function afterGround(planning: Planning, point: Point): Edit | undefined {
  const { draft, orders, selected } = planning;
  if (selected !== undefined) {
    return replan(planning, selected, { path: [...planOf(orders, selected).path, point] });
  }
  if (draft.kind.case === "orders") return undefined;
  if (draft.kind.case === "shell") return { draft: shellAt(point) };
  const fireAt = arm(draft.kind, "advance")?.fireAt;
  return { draft: command({ case: "advance", value: { to: point, fireAt } }) };
}

function shellAt(at: Point) {
  return command({ case: "shell", value: { at } });
}
