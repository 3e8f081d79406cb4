/** Turns clicks, drags and keys on the field into changes to the plan. */

import { useRef } from "preact/hooks";
import type { View } from "gnome-rules-client/api/wars/v1/wars";
import { ARROWS, type Point } from "../../ui/pieces";
import { arm } from "../game";
import { planOf, type Mover } from "./draft";
import { INCH, pointed } from "./plane";
import type { Planning } from "./planner";

/** A press that moves less than this is a click, and not a drag. */
const DRAG_PX = 6;
const NUDGE = INCH / 2;

interface Drag {
  mover: Mover;
  /** The legs that stay as they are. */
  before: Point[];
  from: PointerEvent;
  begun: boolean;
}

type On<E> = E & { currentTarget: SVGSVGElement };

/** Returns the field's event handlers. Dragging a figure restarts its path, and dragging its ghost adds a leg. */
export function useGestures(view: View, planning: Planning | undefined) {
  const drag = useRef<Drag | undefined>(undefined);
  if (!planning) return {};
  return {
    onPointerDown(event: PointerEvent) {
      const mover = moverUnder(event, view);
      const extending = under(event, "ghost") !== undefined;
      drag.current =
        mover === undefined || event.button
          ? undefined
          : {
              mover,
              before: extending ? planOf(planning.orders, mover).path : [],
              from: event,
              begun: false,
            };
    },
    onPointerMove(event: On<PointerEvent>) {
      const held = drag.current;
      if (!held || !event.buttons) return;
      if (!held.begun && Math.hypot(event.x - held.from.x, event.y - held.from.y) < DRAG_PX) return;
      held.begun = true;
      event.currentTarget.setPointerCapture(event.pointerId);
      planning.replan(held.mover, { path: [...held.before, pointed(event.currentTarget, event)] });
    },
    // Chromium ignores `touch-action` inside an svg, and would take the drag for a scroll.
    onTouchMove(event: TouchEvent) {
      if (drag.current && event.cancelable) event.preventDefault();
    },
    onClick(event: On<MouseEvent>) {
      const dragged = drag.current?.begun;
      drag.current = undefined;
      if (!dragged && !press(event, view, planning)) planning.atGround(pointed(event.currentTarget, event));
    },
    onKeyDown(event: KeyboardEvent) {
      const way = ARROWS[event.key];
      const handled = way
        ? walk(event, way, view, planning)
        : ["Enter", " "].includes(event.key) && press(event, view, planning);
      if (handled) event.preventDefault();
    },
  };
}

function press(event: Event, view: View, planning: Planning): boolean {
  const figure = view.figures[under(event, "figure") ?? under(event, "ghost") ?? -1];
  if (figure) planning.atFigure(figure);
  else if (moverUnder(event, view) === "gun") planning.select("gun");
  else return false;
  return true;
}

/** Moves the end of the focused figure's path. */
function walk(event: Event, way: Point, view: View, planning: Planning): boolean {
  const mover = moverUnder(event, view);
  if (mover === undefined) return false;
  const { path } = planOf(planning.orders, mover);
  const { x, y } =
    path.at(-1) ?? (mover === "gun" ? view.units[under(event, "gun")!]!.gun : view.figures[mover])!.at!;
  planning.replan(mover, { path: [...path.slice(0, -1), { x: x + way.x * NUDGE, y: y - way.y * NUDGE }] });
  return true;
}

function moverUnder(event: Event, view: View): Mover | undefined {
  const unit = arm(view.phase?.kind, "ordering")?.unit;
  if (unit === undefined) return undefined;
  if (under(event, "gun") === unit) return "gun";
  const id = under(event, "figure") ?? under(event, "ghost");
  return view.figures[id ?? -1]?.unit === unit ? id : undefined;
}

function under({ target }: Event, what: "figure" | "ghost" | "gun"): number | undefined {
  const id = (target as Element).closest(`[data-${what}]`)?.getAttribute(`data-${what}`);
  return id ? Number(id) : undefined;
}
