/** Turns clicks, drags and keys on the field into changes to the plan. */

import { useRef } from "preact/hooks";
import type { View } from "gnome-rules-client/api/wars/v1/wars";
import { ARROWS } from "../../ui/pieces";
import { pieceAt, pieceOf, type Pointed } from "./picking";
import { INCH, pointed } from "./plane";
import type { Planning } from "./planner";
import { afterDrag, afterNudge, afterPress } from "./pointing";

/** A press that moves less than this is a click, and not a drag. */
const DRAG_PX = 8;
const NUDGE = INCH / 2;

interface Drag {
  grabbed: Pointed;
  /** The plan as it was when the drag began. */
  before: Planning;
  from: PointerEvent;
  begun: boolean;
}

type On<E> = E & { currentTarget: SVGSVGElement };

/** Returns the field's event handlers. Whatever is pressed goes to `inspect`, whoever's turn it is. */
export function useGestures(view: View, planning: Planning | undefined, inspect: (piece: Pointed) => void) {
  const drag = useRef<Drag | undefined>(undefined);
  const under = (event: On<MouseEvent>) =>
    pieceAt(view, planning, pointed(event.currentTarget, event), event.currentTarget.getScreenCTM()!.a);
  const press = (piece: Pointed) => {
    inspect(piece);
    const edit = planning && afterPress(planning, piece);
    if (edit) planning.edit(edit);
  };
  return {
    onPointerDown(event: On<PointerEvent>) {
      const grabbed = under(event);
      const isHeld = planning && grabbed.mover !== undefined && !event.button && event.isPrimary;
      drag.current = isHeld ? { grabbed, before: planning, from: event, begun: false } : undefined;
    },
    onPointerMove(event: On<PointerEvent>) {
      const held = drag.current;
      if (!held || !planning || !event.buttons) return;
      if (!held.begun && Math.hypot(event.x - held.from.x, event.y - held.from.y) < DRAG_PX) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      const edit = afterDrag(held.before, held.grabbed, pointed(event.currentTarget, event));
      if (held.begun) return planning.amend(edit.draft!);
      held.begun = true;
      inspect(held.grabbed);
      planning.edit(edit);
    },
    // Chromium ignores `touch-action` inside an svg, and would take the drag for a scroll.
    onTouchMove(event: TouchEvent) {
      if (drag.current && event.cancelable) event.preventDefault();
    },
    onClick(event: On<MouseEvent>) {
      const dragged = drag.current?.begun;
      drag.current = undefined;
      if (!dragged) press(under(event));
    },
    onKeyDown(event: KeyboardEvent) {
      const [piece, way] = [pieceOf(view, planning, event.target as Element), ARROWS[event.key]];
      if (piece && ["Enter", " "].includes(event.key)) press(piece);
      else if (way && planning && piece?.mover !== undefined) {
        planning.edit(afterNudge(planning, piece, { x: way.x * NUDGE, y: -way.y * NUDGE }));
      } else return;
      event.preventDefault();
    },
  };
}
