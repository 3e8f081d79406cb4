/** Says who the figure or unit that was last pointed at is, and what state it is in. */

import { Cover, Role } from "gnome-rules-client/api/wars/v1/scenario";
import { Status, Urge, type Figure, type Unit } from "gnome-rules-client/api/wars/v1/table";
import type { View } from "gnome-rules-client/api/wars/v1/wars";
import { capitalised, spoken } from "../../ui/words";
import { inches } from "./plane";
import { kitOf } from "./Sprite";

/** A figure and its unit, or a unit alone. */
export interface Inspected {
  figure?: number;
  unit?: number;
}

export function Inspector({ view, names, inspected }: { view: View; names: string[]; inspected: Inspected }) {
  const [figure, unit] = [view.figures[inspected.figure ?? -1], view.units[inspected.unit ?? -1]];
  const facts = figure ? traitsOf(view, figure) : unit ? aboutUnit(view, unit) : [];
  return (
    <p class="inspector" role="group" aria-label="Who this is" aria-live="polite">
      {unit ? (
        <>
          <b>{figure ? labelOf(view, figure) : `Unit ${unit.id}, ${unit.name}`}.</b>{" "}
          {capitalised(sentence([...facts, `played by ${names[unit.seat]}`]))}.
        </>
      ) : (
        "Point at a figure or a unit to see who it is."
      )}
    </p>
  );
}

export function labelOf(
  { units, closeOrder }: View,
  { id, profile, unit, status, locked, fought }: Figure,
): string {
  return sentence([
    `Figure ${id}`,
    `${spoken(profile)} of ${units[unit]!.name}`,
    status !== Status.STANDING && (status === Status.RESERVE ? "in reserve" : spoken(Status[status])),
    locked && (fought ? "in melee, has fought" : "in melee"),
    closeOrder.includes(id) && "in close order",
  ]);
}

function traitsOf(view: View, figure: Figure): unknown[] {
  const { profile, weapon } = kitOf(view, figure);
  const { meleeDie, meleeBonus, move, save, cover, morale, needsInPlay, chargeDie, healDie, healNeeds } =
    profile;
  return [
    weapon && `${weapon.name} to ${inches(weapon.bands.at(-1)!.to)}`,
    weapon?.spread && `hits spread ${inches(weapon.spread)}`,
    weapon?.blast && `${inches(weapon.blast)} blast`,
    `melee d${meleeDie}${meleeBonus ? `${meleeBonus > 0 ? "+" : ""}${meleeBonus}` : ""}`,
    `moves ${inches(move!)}`,
    chargeDie && `charges d${chargeDie}`,
    save && `saves on ${save}+`,
    cover && cover !== Cover.OPEN && `always in ${spoken(Cover[cover])} cover`,
    morale && `morale ${morale}+`,
    profile.role === Role.MEDIC &&
      `heals${healDie ? ` with a d${healDie}` : ""}${healNeeds ? ` on ${healNeeds}+` : ""}`,
    profile.needsOfficer && "needs its officer",
    needsInPlay && `needs ${spoken(needsInPlay)} in play`,
    figure.moved && "has moved",
    urgeOf(view, view.units[figure.unit]!),
  ];
}

function aboutUnit(view: View, unit: Unit): unknown[] {
  const figures = unit.figures.map((id) => view.figures[id]!);
  const present = figures.filter(({ status }) => status === Status.STANDING || status === Status.RESERVE);
  const kinds = [...new Set(present.map(({ profile }) => profile))];
  const down = figures.filter(({ status }) => status === Status.DOWN).length;
  const dead = figures.length - present.length - down;
  return [
    unit.gun && (unit.gun.destroyed ? "gun destroyed" : "a howitzer"),
    ...kinds.map((kind) => `${present.filter(({ profile }) => profile === kind).length} × ${spoken(kind)}`),
    down && `${down} down`,
    dead && `${dead} dead`,
    urgeOf(view, unit),
  ];
}

function urgeOf({ units }: View, { bound, quarry }: Unit): string | undefined {
  if (bound === Urge.RAGE) return `enraged at ${units[quarry!]?.name}`;
  return bound === Urge.HONEY ? "after honey" : undefined;
}

function sentence(parts: unknown[]): string {
  return parts.filter(Boolean).join(", ");
}
