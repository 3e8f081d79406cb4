/** Finds the rolls in a built-in game's events, and draws them as dice. */

import type { ComponentChildren } from "preact";
import { isMessage } from "@bufbuild/protobuf";
import { RollSchema, type Roll } from "gnome-rules-client/api/common/v1/common";

/** Each face lists its pips as places in a three-by-three grid. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export function rollsIn(value: unknown): Roll[] {
  if (isMessage(value, RollSchema)) return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(rollsIn) : [];
}

/** Draws a face of 24 by 24, centred on the origin. A die that `failed` is struck through. */
export function Die(props: { label: string; failed?: boolean; children: ComponentChildren }) {
  return (
    <svg
      class="die"
      viewBox="-13 -13 26 26"
      role="img"
      aria-label={props.label}
      opacity={props.failed ? 0.6 : 1}
    >
      <rect
        x="-12"
        y="-12"
        width="24"
        height="24"
        rx="5"
        fill="#fffdf7"
        stroke="#33261c"
        stroke-width="1.4"
      />
      {props.children}
      {props.failed && <path d="M-11 11 11-11" stroke="#b3261e" stroke-width="2" />}
    </svg>
  );
}

/** With `under`, the roll succeeds by falling short of what is `needed`, as a save against that score does. */
export function Dice({ roll: { sides, faces, modifier, needed }, under }: { roll: Roll; under?: boolean }) {
  const bonus = modifier ? `${modifier > 0 ? "+" : "−"}${Math.abs(modifier)}` : "";
  const terms = needed === undefined ? bonus : under ? `1–${needed - modifier - 1}` : `${needed - modifier}+`;
  const fails = (face: number) =>
    needed !== undefined && (under ? face + modifier >= needed : face + modifier < needed);
  return (
    <span class="dice">
      {faces.map((face) => (
        <Die label={`d${sides} shows ${face}`} failed={fails(face)}>
          {sides === 6 ? (
            PIPS[face - 1]?.map((at) => (
              <circle cx={((at % 3) - 1) * 6} cy={(Math.floor(at / 3) - 1) * 6} r="2.3" />
            ))
          ) : (
            <text y={face > 99 ? 4 : 5.5} font-size={face > 99 ? 11 : 16} text-anchor="middle">
              {face}
            </text>
          )}
        </Die>
      ))}
      {terms && <small>{terms}</small>}
    </span>
  );
}
