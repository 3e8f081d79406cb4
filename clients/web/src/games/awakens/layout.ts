/** Places spots and roads in the drawing, which is 1,000 across with Gnomoha at the origin. */

import type { Road } from "gnome-rules-client/api/awakens/v1/awakens";
import type { Point } from "../../ui/pieces";

export const SPOKES = 10;
const [INNERMOST, OUTERMOST] = [150, 408];

/** Whole numbers give a spot, and fractions give a place between spots. */
export interface Polar {
  ring: number;
  spoke: number;
}

export class Layout {
  /** How much smaller than usual pieces must be to fit between the rings. */
  readonly scale: number;
  readonly #gap: number;

  constructor(readonly rings: number) {
    this.#gap = (OUTERMOST - INNERMOST) / Math.max(1, rings - 1);
    this.scale = Math.min(1.1, this.#gap / 76);
  }

  radius(ring: number): number {
    return ring < 1 ? ring * INNERMOST : INNERMOST + (ring - 1) * this.#gap;
  }

  point({ ring, spoke }: Polar, further = 0): Point {
    const [radius, angle] = [this.radius(ring) + further, (spoke / SPOKES) * 2 * Math.PI];
    return { x: radius * Math.sin(angle), y: -radius * Math.cos(angle) };
  }

  /** Returns an SVG transform to the middle of a road, turned to lie across it. */
  across({ first, second }: Road): string {
    const middle = between(first!, second!, first!.ring ? 0.5 : 0.68);
    const { x, y } = this.point(middle);
    const degrees = (middle.spoke / SPOKES) * 360 + (first!.ring === second!.ring ? 90 : 0);
    return `translate(${x} ${y}) rotate(${degrees}) scale(${this.scale * (first!.ring ? 1 : 0.8)})`;
  }

  middle({ first, second }: Road): Point {
    return this.point(between(first!, second!, first!.ring ? 0.5 : 0.68));
  }

  /** Returns points along the roads through these spots. */
  trace(spots: Polar[]): Point[] {
    const shares = [0.25, 0.5, 0.75, 1];
    const way = spots
      .slice(1)
      .flatMap((spot, step) => shares.map((share) => between(spots[step]!, spot, share)));
    return [spots[0]!, ...way].map((place) => this.point(place));
  }
}

export function spotName({ ring, spoke }: Polar): string {
  return ring ? `${String.fromCharCode(96 + ring)}${spoke}` : "gnomoha";
}

function between(from: Polar, to: Polar, share: number): Polar {
  const [start, end] = [from.ring ? from.spoke : to.spoke, to.ring ? to.spoke : from.spoke];
  const shortWay = ((end - start + SPOKES * 1.5) % SPOKES) - SPOKES / 2;
  return { ring: from.ring + (to.ring - from.ring) * share, spoke: start + shortWay * share };
}
