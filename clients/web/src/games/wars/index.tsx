import { Role } from "gnome-rules-client/api/wars/v1/scenario";
import type { Drawing } from "../game";
import { MARCH_MS } from "./Armies";
import { Flag, Howitzer, Miniature } from "./art";
import { dice } from "./dice";
import { INCH } from "./plane";
import { Table } from "./Table";
import "./wars.css";

const COVER: [x: number, y: number, side: number, role?: Role][] = [
  [-310, -70, 0],
  [-190, -90, 0, Role.OFFICER],
  [190, -80, 1],
  [310, -60, 1, Role.MEDIC],
  [130, 70, 1, Role.OFFICER],
];

const INCHES = { name: "inches", size: INCH };

export const wars: Drawing = {
  blurb: "Rifles, bear cavalry and a soup howitzer, on a table with no grid.",
  Table,
  dice,
  optionUnits: { width: INCHES, depth: INCHES, command_range: INCHES },
  lingerMs: (events) => MARCH_MS + Math.min(2200, 400 + 120 * events.length),
  Cover: () => (
    <svg viewBox="-440 -200 880 400" preserveAspectRatio="xMidYMid slice" aria-hidden="true">
      <rect x="-900" y="-900" width="1800" height="1800" fill="#8fbd62" />
      <g transform="translate(-10 -20)">
        <Flag />
      </g>
      {COVER.map(([x, y, side, role]) => (
        <g transform={`translate(${x} ${y})`}>
          <Miniature side={side} seat={side} role={role} arm="rifle" />
        </g>
      ))}
      <g transform="translate(-110 90)">
        <Miniature side={0} seat={0} mount="bear" />
      </g>
      <g transform="translate(310 100) scale(.85)">
        <Howitzer side={1} facing={-80} />
      </g>
    </svg>
  ),
};
