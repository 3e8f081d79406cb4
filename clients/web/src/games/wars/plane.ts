/** The drawing's units are the table's, hundredths of an inch, but its y runs down and the table's runs north. */

import type { Point } from "../../ui/pieces";

export const INCH = 100;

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
