/** Draws the ground with its woods, ponds and barriers, which never move, and the deployment zones. */

import { AreaKind, BarrierKind, type Barrier } from "gnome-rules-client/api/wars/v1/scenario";
import type { Options } from "gnome-rules-client/api/wars/v1/wars";
import { SEAT_COLOURS } from "../../ui/Gnome";
import type { Point } from "../../ui/pieces";
import { spoken } from "../../ui/words";
import { INCH, through } from "./plane";

type Stroke = [colour: string, width: number, dashes?: string, round?: boolean];

/** Strokes are listed from the bottom up. Each kind has its own pattern as well as its colour. */
const STROKES: Record<BarrierKind, Stroke[]> = {
  [BarrierKind.UNSPECIFIED]: [],
  [BarrierKind.FENCE]: [
    ["#5b3a20", 16],
    ["#c9975a", 8],
    ["#5b3a20", 34, "16 64"],
  ],
  [BarrierKind.SHRUB]: [
    ["#1f5a2c", 72, "0 52", true],
    ["#35823f", 54, "0 52", true],
    ["#5aa853", 18, "0 73", true],
  ],
  [BarrierKind.DITCH]: [
    ["#7a6a3c", 62, undefined, true],
    ["#5aa0c9", 32, undefined, true],
    ["#cdeaf7", 5, "40 70"],
  ],
  [BarrierKind.STONE_WALL]: [
    ["#4b4f52", 46, undefined, true],
    ["#b9bcb8", 32, "52 9"],
  ],
  [BarrierKind.WALL]: [
    ["#4a2a1c", 38, undefined, true],
    ["#b5573a", 24],
  ],
  [BarrierKind.WINDOW]: [
    ["#4a2a1c", 38],
    ["#bfe2fb", 22, "42 8"],
  ],
  [BarrierKind.DOOR]: [
    ["#f0dfae", 30],
    ["#8a5a2b", 10, "18 14"],
  ],
};

export function Terrain({ options: { width = 0, depth = 0, barriers, areas } }: { options: Options }) {
  return (
    <>
      <defs>
        <pattern id="grass" width={12 * INCH} height={12 * INCH} patternUnits="userSpaceOnUse">
          <path d="M0 0h1200v1200H0Z" fill="#8fbd62" />
          <path d="M0 0h600v1200h600V600H0Z" fill="#88b75c" />
          <path
            d="m140 220-12-34m26 34 8-38M760 130l-12-34m26 34 8-38M420 760l-12-34m26 34 8-38M980 930l-12-34m26 34 8-38M900 480l-12-34m26 34 8-38M180 1080l-12-34m26 34 8-38"
            stroke="#6c9c45"
            stroke-width="8"
            stroke-linecap="round"
          />
          <path
            d="M470 380h0M690 1090h0M1110 250h0M90 660h0"
            stroke="#f6f2c8"
            stroke-width="16"
            stroke-linecap="round"
          />
        </pattern>
        <pattern id="woods" width="300" height="260" patternUnits="userSpaceOnUse">
          <path d="M0 0h300v260H0Z" fill="#5f9a4c" />
          <path
            d="m75 10 32 50H92l30 48H28l30-48H43Zm150 130 32 50h-15l30 48h-94l30-48h-15Z"
            fill="#3f7d41"
          />
        </pattern>
        <pattern id="pond" width="240" height="160" patternUnits="userSpaceOnUse">
          <path d="M0 0h240v160H0Z" fill="#5aa0c9" />
          <path
            d="M20 40q20-20 40 0t40 0m40 80q20-20 40 0t40 0"
            fill="none"
            stroke="#cdeaf7"
            stroke-width="7"
          />
        </pattern>
      </defs>
      <rect y={-depth} width={width} height={depth} fill="url(#grass)" />
      {[...areas]
        .sort((a, b) => a.kind - b.kind)
        .map(({ kind, points }) => (
          <path
            class={spoken(AreaKind[kind])}
            d={`${through(points)}Z`}
            fill={`url(#${spoken(AreaKind[kind])})`}
          >
            <title>{spoken(AreaKind[kind])}</title>
          </path>
        ))}
      {floors(barriers).map((corners) => (
        <path d={through(corners)} fill="#dcc08c" />
      ))}
      {[...new Set(barriers.map(({ kind }) => kind))].sort().map((kind) => {
        const lines = barriers
          .filter((each) => each.kind === kind)
          .map(({ start, end }) => through([start!, end!]));
        return (
          <g fill="none">
            <title>{spoken(BarrierKind[kind])}</title>
            {STROKES[kind].map(([colour, thickness, dashes, round]) => (
              <path
                d={lines.join("")}
                stroke={colour}
                stroke-width={thickness}
                stroke-dasharray={dashes}
                stroke-linecap={round ? "round" : "butt"}
              />
            ))}
          </g>
        );
      })}
    </>
  );
}

export function Zones({ options: { zones } }: { options: Options }) {
  return zones.map(({ southWest: low, northEast: high }, side) => (
    <rect
      class="zone"
      x={low!.x}
      y={-high!.y}
      width={high!.x - low!.x}
      height={high!.y - low!.y}
      style={{ color: SEAT_COLOURS[side] }}
    >
      <title>The zone of side {side}</title>
    </rect>
  ));
}

/** A building whose walls are listed in order gets a floor, which is only decoration. */
function floors(barriers: Barrier[]): Point[][] {
  const same = (a?: Point, b?: Point) => a?.x === b?.x && a?.y === b?.y;
  const found: Point[][] = [];
  let corners: Point[] = [];
  for (const { start, end } of barriers.filter(({ kind }) => kind >= BarrierKind.WALL)) {
    corners = [...(same(corners.at(-1), start) ? corners : [start!]), end!];
    if (same(corners[0], end)) found.push(corners);
  }
  return found;
}
