/** Makes small places on the board easy to hit, by taking the nearest one and by zooming in on it. */

import type { Point } from "../../ui/pieces";

const WHOLE = 1010;
/** At a scale of 1, no two targets of one card are nearer to each other than this. */
const SPACING = 48;
const [MIN_TARGET_PX, ZOOMED_TARGET_PX, REACH_PX] = [24, 40, 36];

/** Returns the `viewBox`. It closes in on `focus` if targets would otherwise be under 24 px apart. */
export function viewBoxFor(focus: Point | undefined, scale: number, boardPx: number): string {
  const spacingPx = (SPACING * scale * boardPx) / WHOLE;
  const size = focus && spacingPx < MIN_TARGET_PX ? (WHOLE * spacingPx) / ZOOMED_TARGET_PX : WHOLE;
  const start = (middle = 0) => Math.max(-WHOLE / 2, Math.min(WHOLE / 2 - size, middle - size / 2));
  return `${start(focus?.x)} ${start(focus?.y)} ${size} ${size}`;
}

/** Passes a click that hit no target on to the nearest one within reach. */
export function pressNearest(event: MouseEvent & { currentTarget: SVGSVGElement }): void {
  if ((event.target as Element).closest("[role=button]")) return;
  const near = [...event.currentTarget.querySelectorAll("[role=button]")].flatMap((button) => {
    const { x, y, width, height } = button.getBoundingClientRect();
    const gap = Math.hypot(x + width / 2 - event.clientX, y + height / 2 - event.clientY);
    return gap <= REACH_PX ? [{ button, gap }] : [];
  });
  near.sort((a, b) => a.gap - b.gap)[0]?.button.dispatchEvent(new MouseEvent("click"));
}
