/** Draws a figure as one image. A hundred of these repaint several times faster than their shapes would. */

import { render } from "preact";
import { Edge } from "gnome-rules-client/api/wars/v1/scenario";
import { Status, type Figure } from "gnome-rules-client/api/wars/v1/table";
import type { View } from "gnome-rules-client/api/wars/v1/wars";
import { Howitzer, Miniature, type Look } from "./art";

const FACING = {
  [Edge.UNSPECIFIED]: 0,
  [Edge.SOUTH]: 0,
  [Edge.NORTH]: 180,
  [Edge.WEST]: 90,
  [Edge.EAST]: 270,
};

const pictures = new Map<string, string>();

export function kitOf({ options }: View, figure: Figure) {
  const profile = options!.profiles.find(({ name }) => name === figure.profile)!;
  return { profile, weapon: options!.weapons.find(({ name }) => name === profile.weapon) };
}

export function Sprite({ view, figure }: { view: View; figure: Figure }) {
  const half = figure.radius > 50 ? 150 : 108;
  const tag = 16 + 32 * `${figure.id}`.length;
  return (
    <>
      <image
        href={pictureOf(lookOf(view, figure), half)}
        x={-half}
        y={-half}
        width={2 * half}
        height={2 * half}
        pointer-events="none"
        {...(figure.status === Status.DOWN && { transform: "rotate(90)", opacity: 0.6 })}
      />
      <circle r={figure.radius + 15} fill="none" pointer-events="all" />
      <g class="number" transform={`translate(0 ${figure.radius - 6})`}>
        <rect x={-tag / 2} y="-26" width={tag} height="52" rx="20" />
        <text y="20">{figure.id}</text>
      </g>
    </>
  );
}

export function GunSprite({ view, unit }: { view: View; unit: number }) {
  const { side } = view.units[unit]!;
  return <Howitzer side={side} facing={FACING[view.options!.edges[side]!]} />;
}

/** Anyone can write an army, so a figure's look follows from its profile's keys and not from its name. */
function lookOf(view: View, figure: Figure): Look {
  const { profile, weapon } = kitOf(view, figure);
  const isNeeded = view.options!.profiles.some(({ needsInPlay }) => needsInPlay === profile.name);
  const firearm = weapon && (weapon.thrown ? "egg" : weapon.spread ? "machineGun" : "rifle");
  const steel = profile.mounted ? "lance" : profile.meleeDie! > 6 && !profile.bear ? "halberd" : undefined;
  return {
    side: figure.side,
    seat: view.units[figure.unit]!.seat,
    role: profile.role,
    mount: profile.bear ? "bear" : profile.mounted ? "rabbit" : undefined,
    arm: firearm ?? (isNeeded ? "horn" : steel),
    hasCoat: Boolean(profile.cover),
  };
}

function pictureOf(look: Look, half: number): string {
  const key = JSON.stringify(look);
  if (!pictures.has(key)) {
    const holder = document.createElement("div");
    render(
      <svg viewBox={`${-half} ${-half} ${2 * half} ${2 * half}`}>
        <Miniature {...look} />
      </svg>,
      holder,
    );
    const text = new XMLSerializer().serializeToString(holder.firstChild!);
    pictures.set(key, `data:image/svg+xml,${encodeURIComponent(text)}`);
  }
  return pictures.get(key)!;
}
