/** What the boards have in common: things to point at, and pieces that travel. */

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

export function polyline(points: Point[]): string {
  return points.map(({ x, y }, index) => `${index ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");
}

export interface Journey {
  /** A journey is made once for each `id`. */
  id: number;
  points: Point[];
  delayMs: number;
  ms: number;
}

/** Stands at `at`, and gets there along its journey, if it has one. */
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
