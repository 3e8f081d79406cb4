/** Edits a draft command. These functions only record what was clicked, and the server's preview checks it. */

import { create, type MessageInitShape } from "@bufbuild/protobuf";
import type { Choice } from "gnome-rules-client/api/v1/match";
import type { Bout, FigureOrder, Orders } from "gnome-rules-client/api/wars/v1/commands";
import { CommandSchema, type Command, type View } from "gnome-rules-client/api/wars/v1/wars";
import type { Point } from "../../ui/pieces";
import { capitalised } from "../../ui/words";
import { arm } from "../game";

/** A figure's id, or the unit's gun. */
export type Mover = number | "gun";

type Plan = Partial<Pick<FigureOrder, "target" | "late">> & { path?: Point[] };

export function command(kind: MessageInitShape<typeof CommandSchema>["kind"]): Command {
  return create(CommandSchema, { kind });
}

export function commandOf(choice: Choice): Command {
  return arm(choice.command?.game, "wars")!;
}

export function planOf(orders: Orders | undefined, mover: Mover): Plan & { path: Point[] } {
  if (mover === "gun") return { path: orders?.gunPath ?? [] };
  const { path = [], target, late } = orders?.figures.find(({ figure }) => figure === mover) ?? {};
  return { path, target, late };
}

/** Returns exact orders in which one mover's plan is changed. */
export function replanned(orders: Orders | undefined, mover: Mover, change: Plan): Command {
  const figures = (orders?.figures ?? []).filter(({ figure }) => figure !== mover);
  const plan = { ...planOf(orders, mover), ...change };
  if (mover === "gun") return command({ case: "orders", value: { figures, gunPath: plan.path } });
  const own = plan.target === undefined ? plan.path.length && { path: plan.path } : plan;
  return command({
    case: "orders",
    value: { figures: own ? [...figures, { figure: mover, ...own }] : figures, gunPath: orders?.gunPath },
  });
}

/** Puts `foe` against `figure`, and takes it out of any other bout. */
export function paired(bouts: Bout[], figure: number, foe: number): Command {
  const own = bouts.find((bout) => bout.figure === figure)?.foes.filter((id) => id !== foe) ?? [];
  const others = bouts
    .map((bout) => ({ figure: bout.figure, foes: bout.foes.filter((id) => id !== foe && id !== figure) }))
    .filter((bout) => bout.foes.length && bout.figure !== figure && bout.figure !== foe);
  return command({ case: "pair", value: { bouts: [...others, { figure, foes: [...own.slice(-1), foe] }] } });
}

/** Adds fire at a unit to a unit order. Returns undefined if that kind of order cannot fire. */
export function firingAt({ kind }: Command, fireAt: number): Command | undefined {
  if (kind.case !== "advance" && kind.case !== "takeCover" && kind.case !== "withdraw") return undefined;
  return command({ case: kind.case, value: { ...kind.value, fireAt } } as Command["kind"]);
}

/** Returns the unit that a choice targets. */
export function quarryOf(choice: Choice): number | undefined {
  const { kind } = commandOf(choice);
  if (kind.case === "advance") return kind.value.fireAt === undefined ? kind.value.toward : undefined;
  return kind.value && "target" in kind.value ? kind.value.target : undefined;
}

/** Returns a choice's text, with names in place of numbers. */
export function worded(text: string, { units, objectives }: View): string {
  const named = text.replace(/(unit|objective) (\d+)/g, (whole, what: string, id: string) => {
    return (what === "unit" ? units : objectives)[Number(id)]?.name ?? whole;
  });
  return capitalised(named);
}
