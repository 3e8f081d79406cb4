/** Draws the pieces, each about 50 across and centred on the origin. They differ in shape as well as colour. */

import { Colour, Direction } from "gnome-rules-client/api/awakens/v1/awakens";

const INK = {
  stroke: "#33261c",
  "stroke-width": 2.5,
  "stroke-linejoin": "round",
  "stroke-linecap": "round",
} as const;

export const COLOURS: Record<Colour, string> = {
  [Colour.UNSPECIFIED]: "#999",
  [Colour.YELLOW]: "#f3c53c",
  [Colour.BLUE]: "#6db3f2",
  [Colour.GREEN]: "#6ccb74",
  [Colour.PINK]: "#f79ac4",
};

export function MonsterArt({ number }: { number: number }) {
  return (
    <g {...INK}>
      <path d="M-19-14-23-33-7-22M19-14 23-33 7-22" fill="#fff3d6" />
      <path d="M-25 22V0a25 25 0 0 1 50 0V22l-8 5-8.5-5L0 27l-8.5-5-8.5 5Z" fill="#7d46b8" />
      <circle cx="-8" cy="-13" r="6" fill="#fff" />
      <circle cx="8" cy="-13" r="6" fill="#fff" />
      <path d="M-7-12h0M7-12h0" stroke-width="5" />
      <text y="20" font-size="33" fill="#fff" stroke="none" text-anchor="middle">
        {number}
      </text>
    </g>
  );
}

export function PicnicArt({ cloth = "#d9432f" }: { cloth?: string }) {
  return (
    <g transform="rotate(-10)">
      <rect x="-25" y="-25" width="50" height="50" rx="4" fill="#fffdf7" {...INK} />
      <path
        d="M-15-24v48M0-24v48M15-24v48M-24-15h48M-24 0h48M-24 15h48"
        stroke={cloth}
        stroke-width="7.5"
        opacity=".6"
      />
      <path d="M-8 0a8 11 0 0 1 16 0" fill="none" {...INK} />
      <path d="M-13 0h26l-3 13h-20Z" fill="#d39a4e" {...INK} />
    </g>
  );
}

export function TrapArt() {
  return (
    <g {...INK}>
      <circle r="26" fill="#3f8fdc" />
      <path
        d="M0-19 4-10 13-13 10-4 19 0 10 4 13 13 4 10 0 19-4 10-13 13-10 4-19 0-10-4-13-13-4-10Z"
        fill="#173553"
        stroke="#e8f3ff"
      />
    </g>
  );
}

export function WallArt() {
  return (
    <g {...INK}>
      <rect x="-32" y="-11" width="64" height="22" rx="4" fill="#38a85a" />
      <path d="M-31 0h62M-16-10V0M16-10V0M0 0v10" stroke="#d6ffe0" stroke-width="2" />
    </g>
  );
}

export function LotArt({ numbers }: { numbers: number[] }) {
  const half = Math.max(27, 17 + numbers.length * 10);
  return (
    <g>
      <rect
        x={-half}
        y="-19"
        width={half * 2}
        height="38"
        rx="8"
        fill="#4a525c"
        stroke="#fffdf7"
        stroke-width="3"
      />
      <text y="8" font-size="23" fill="#fff" text-anchor="middle">
        P{numbers.join(",")}
      </text>
    </g>
  );
}

export function TownArt() {
  const house = (transform: string, cap: string) => (
    <g transform={transform} {...INK}>
      <path d="M-14-2h28l3 27h-34Z" fill="#fff3d6" />
      <path d="M-5 25v-10a5 5 0 0 1 10 0v10Z" fill="#8a5a2b" />
      <path d="M-29 2Q-26-29 0-29T29 2Z" fill={cap} />
      <path d="M-13-8h0M2-19h0M14-7h0" stroke="#fff" stroke-width="8" />
    </g>
  );
  return (
    <>
      {house("translate(-31 2) scale(.7)", "#e88a2b")}
      {house("translate(31 2) scale(.7)", "#e88a2b")}
      {house("translate(0 -4) scale(1.1)", "#d9432f")}
    </>
  );
}

/** The arrows for in and out point at and away from a dot that stands for the town. */
const ARROWS: Record<Direction, string> = {
  [Direction.UNSPECIFIED]: "",
  [Direction.IN]: "M0-8V2M-4-2 0 2 4-2M-1 7h2",
  [Direction.OUT]: "M0 2V-8M-4-4 0-8 4-4M-1 7h2",
  [Direction.CLOCKWISE]: "M-4 6A7 7 0 1 1 7 0M3-2 7 2 9.5-3",
  [Direction.ANTICLOCKWISE]: "M4 6A7 7 0 1 0-7 0M-3-2-7 2-9.5-3",
};

export function ArrowArt({ direction }: { direction: Direction }) {
  return <path d={ARROWS[direction]} fill="none" {...INK} stroke-width="2.2" />;
}

export function Counter({ value }: { value: number }) {
  return (
    <g>
      <circle r="14" fill="#fffdf7" {...INK} />
      <text y="7" font-size="20" text-anchor="middle" fill="#33261c">
        {value}
      </text>
    </g>
  );
}
