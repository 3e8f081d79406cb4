/** Helpers that the boards share, for clickable shapes and animated pieces. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

export interface Point {
  x: number;
  y: number;
}

/** Makes a part of a drawing a button, for the keyboard and screen readers too. */
export function pressable(label: string, press: (() => void) | undefined) {
  if (!press) return { role: "img" as const, "aria-label": label };
  return {
    role: "button" as const,
    "aria-label": label,
    tabindex: 0,
    onClick: press,
    onKeyDown(event: KeyboardEvent) {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      press();
    },
  };
}

export const ARROWS: Record<string, Point | undefined> = {
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
};

/** Moves the focus to the nearest button in an arrow key's direction, preferring one that is straight ahead. */
export function moveFocus(event: KeyboardEvent & { currentTarget: SVGSVGElement }): void {
  const way = ARROWS[event.key];
  if (!way) return;
  event.preventDefault();
  const from = middleOf(event.target as Element);
  const ahead = [...event.currentTarget.querySelectorAll<SVGElement>("[role=button]")].flatMap((button) => {
    const to = middleOf(button);
    const [x, y] = [to.x - from.x, to.y - from.y];
    const [along, aside] = [x * way.x + y * way.y, Math.abs(x * way.y - y * way.x)];
    return along > 1 ? [{ button, cost: along + 2 * aside }] : [];
  });
  ahead.sort((a, b) => a.cost - b.cost)[0]?.button.focus();
}

function middleOf(element: Element): Point {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

export function polyline(points: Point[]): string {
  return points.map(({ x, y }, index) => `${index ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");
}

export interface Journey {
  /** The animation runs once for each `id`. */
  id: number;
  points: Point[];
  delayMs: number;
  ms: number;
}

/** Draws a piece at `at`. If it has a journey, it is animated along that path first. */
export function Piece(props: { at: Point; journey?: Journey; children: ComponentChildren }) {
  const { at, journey, children } = props;
  const element = useRef<SVGGElement>(null);
  useLayoutEffect(() => {
    if (!journey || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const frames = [...journey.points, at].map(({ x, y }) => ({ transform: `translate(${x}px,${y}px)` }));
    const timing = { duration: journey.ms, delay: journey.delayMs, easing: "ease-in-out" };
    const animation = element.current!.animate(frames, { ...timing, fill: "backwards" });
    return () => animation.cancel();
  }, [journey?.id]);
  return (
    <g ref={element} transform={`translate(${at.x} ${at.y})`}>
      {children}
    </g>
  );
}
