/** Zooms the field inside its frame, and scrolls it to where the action is. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSize, useStateFor } from "../../ui/hooks";
import type { Point } from "../../ui/pieces";
import { boundsOf, INCH, middleOf, minus } from "./plane";

/** Scales are in pixels to a unit of the table. At `TOUCH_SCALE`, neighbours in a rank are over 24 px apart. */
const [TOUCH_SCALE, MELEE_SCALE, MAX_SCALE] = [0.175, 0.32, 0.9];
const ZOOM_STEP = 1.5;
/** The margin leaves room for the hats of figures at the table's edge. */
const MARGIN = 40;

/** What the view should show. It scrolls there whenever `key` changes, and otherwise stays where it was put. */
export interface Focus {
  key: string;
  points: Point[];
  /** If true, the view also zooms in on the points, until the key changes. */
  isCloseUp?: boolean;
}

export function useViewport(width: number, depth: number, focus: Focus) {
  const frame = useRef<HTMLDivElement>(null);
  const room = useSize(frame);
  const [across, down] = [width + 2 * MARGIN, depth + 2 * MARGIN];
  const whole = Math.max(0, Math.min(room.width / across, room.height / down));
  const [usual, setUsual] = useState(
    matchMedia("(pointer: coarse), (max-width: 600px)").matches ? TOUCH_SCALE : 0,
  );
  const [closeUp, setCloseUp] = useStateFor<number | undefined>(focus.key, undefined);
  const span = minus(...(boundsOf(focus.points).reverse() as [Point, Point]));
  const fitted = Math.min(MELEE_SCALE, room.width / (span.x + 4 * INCH), room.height / (span.y + 4 * INCH));
  const scale = Math.max(whole, focus.isCloseUp ? (closeUp ?? Math.max(usual, fitted)) : usual);
  const kept = useRef<Point | undefined>(undefined);

  const show = (points: Point[]) => {
    const [box, middle] = [frame.current!, middleOf(points)];
    if (!middle) return;
    box.scrollTo(
      (middle.x + MARGIN) * scale - box.clientWidth / 2,
      (depth + MARGIN - middle.y) * scale - box.clientHeight / 2,
    );
  };
  useLayoutEffect(() => {
    show(kept.current ? [kept.current] : focus.points);
    kept.current = undefined;
  }, [focus.key, scale]);

  /** Zooming keeps the middle of the view. From the whole table, it goes to the action. */
  const zoom = (factor: number) => {
    const { scrollLeft, scrollTop, clientWidth, clientHeight, scrollWidth, scrollHeight } = frame.current!;
    const x = (across * (scrollLeft + clientWidth / 2)) / scrollWidth - MARGIN;
    const y = depth + MARGIN - (down * (scrollTop + clientHeight / 2)) / scrollHeight;
    kept.current = scale > whole ? { x, y } : undefined;
    (focus.isCloseUp ? setCloseUp : setUsual)(scale * factor < whole * 1.05 ? 0 : scale * factor);
  };
  return {
    frame,
    scale,
    show,
    canvas: {
      width: Math.floor(scale * across),
      height: Math.floor(scale * down),
      viewBox: `${-MARGIN} ${-depth - MARGIN} ${across} ${down}`,
    },
    zoomIn: scale < MAX_SCALE ? () => zoom(ZOOM_STEP) : undefined,
    zoomOut: scale > whole ? () => zoom(1 / ZOOM_STEP) : undefined,
  };
}

export type Viewport = ReturnType<typeof useViewport>;
