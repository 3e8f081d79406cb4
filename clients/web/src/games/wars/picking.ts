/** Finds what is under the pointer. The nearest base wins, so a small one is as easy to hit as its room allows. */

import { Status, type Figure } from "gnome-rules-client/api/wars/v1/table";
import type { View } from "gnome-rules-client/api/wars/v1/wars";
import type { Point } from "../../ui/pieces";
import { arm } from "../game";
import { planOf, type Mover } from "./draft";
import { apart, GUN_RADIUS } from "./plane";
import type { Planning } from "./planner";

/** However far out the view is zoomed, a base can be hit from this far from its centre. */
const REACH_PX = 12;

/** A figure, a gun or a ghost of either, or else a point of the ground. */
export interface Pointed {
  point: Point;
  figure?: Figure;
  /** The unit of the figure or the gun. */
  unit?: number;
  /** It is present if the viewer's draft can move this piece. */
  mover?: Mover;
  isGhost?: boolean;
}

/** `scale` is in pixels to a unit of the table. */
export function pieceAt(view: View, planning: Planning | undefined, point: Point, scale: number): Pointed {
  const wanted = planning && view.phase?.kind.case === "treating" ? Status.DOWN : Status.STANDING;
  const near = pieces(view, planning).flatMap((piece) => {
    const { figure, isGhost } = piece;
    const [radius, distance] = [figure?.radius ?? GUN_RADIUS, apart(piece.point, point)];
    const rank = isGhost || (figure?.status ?? Status.STANDING) === wanted ? 0 : (figure?.status ?? 1);
    return distance <= Math.max(radius + 15, REACH_PX / scale)
      ? [{ piece, rank, gap: distance - radius }]
      : [];
  });
  near.sort((a, b) => a.rank - b.rank || a.gap - b.gap);
  return { ...near[0]?.piece, point };
}

/** Returns the piece that has the keyboard's focus. */
export function pieceOf(view: View, planning: Planning | undefined, element: Element): Pointed | undefined {
  const { figure, gun, ghost } = (element as SVGElement).dataset;
  return pieces(view, planning).find((piece) => {
    if (piece.isGhost) return `${piece.mover}` === ghost;
    return piece.figure ? `${piece.figure.id}` === figure : `${piece.unit}` === gun;
  });
}

function pieces(view: View, planning: Planning | undefined): Pointed[] {
  const active = planning && arm(view.phase?.kind, "ordering")?.unit;
  const figures = view.figures.filter(isOnTable).map((figure) => {
    const isMover = figure.unit === active && figure.status === Status.STANDING;
    return { point: figure.at!, figure, unit: figure.unit, mover: isMover ? figure.id : undefined };
  });
  const guns = view.units
    .filter(({ gun, reserve }) => gun && !gun.destroyed && !reserve)
    .map(({ id, gun }) => ({
      point: gun!.at!,
      unit: id,
      mover: id === active ? ("gun" as const) : undefined,
    }));
  return [...figures, ...guns, ...(planning ? ghosts(planning) : [])];
}

/** Returns each piece of the viewer's unit where the draft would put it, if that is somewhere new. */
export function ghosts({ view, orders, placement }: Planning): Pointed[] {
  const { kind } = view.phase!;
  if (kind.case !== "deploying" && kind.case !== "ordering") return [];
  const { id: unit, figures } = view.units[placement?.unit ?? kind.value.unit!]!;
  return [...figures, "gun" as const].flatMap((mover, index) => {
    const figure = mover === "gun" ? undefined : view.figures[mover];
    const placed = figure ? placement?.positions[index] : placement?.gun;
    const point = placed ?? planOf(orders, mover).path.at(-1);
    return point ? [{ point, figure, unit, mover, isGhost: true }] : [];
  });
}

/** A figure that was left out of the battle is dead, and has never had a position. */
export function isOnTable({ status, at }: Figure): boolean {
  return status !== Status.RESERVE && Boolean(at?.x || at?.y);
}
