/** The drawing's units are the table's, hundredths of an inch, but its y runs down and the table's runs north. */

import type { Point } from "../../ui/pieces";

export const INCH = 100;
export const GUN_RADIUS = INCH;

export function drawn({ x, y }: Point): Point {
  return { x, y: -y };
}

export function moveTo({ x, y }: Point): string {
  return `translate(${x} ${-y})`;
}

export function through(points: Point[]): string {
  return points.map(({ x, y }, index) => `${index ? "L" : "M"}${x} ${-y}`).join("");
}

/** Returns the point of the table that is under the pointer. */
export function pointed(svg: SVGSVGElement, { clientX, clientY }: MouseEvent): Point {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()!.inverse());
  return { x: Math.round(x), y: Math.round(-y) };
}

export function inches(length: number): string {
  return `${length / INCH}″`;
}

export function plus(a: Point, b: Point): Point {
  return { x: a.x + b.x, y: a.y + b.y };
}

export function minus(a: Point, b: Point): Point {
  return { x: a.x - b.x, y: a.y - b.y };
}

export function apart(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** Returns the corners of the smallest upright rectangle that holds the points. */
export function boundsOf(points: Point[]): [Point, Point] {
  const corner = (pick: typeof Math.min) => ({
    x: pick(...points.map(({ x }) => x)),
    y: pick(...points.map(({ y }) => y)),
  });
  return [corner(Math.min), corner(Math.max)];
}

export function middleOf(points: Point[]): Point | undefined {
  const { x, y } = plus(...boundsOf(points));
  return points.length ? { x: Math.round(x / 2), y: Math.round(y / 2) } : undefined;
}
