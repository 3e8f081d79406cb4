/** Edits a draft command. These functions only record what was clicked, and the server's preview checks it. */

import { create, type MessageInitShape } from "@bufbuild/protobuf";
import type { Move } from "gnome-rules-client";
import type { Choice } from "gnome-rules-client/api/v1/match";
import { OrdersSchema, type FigureOrder, type Orders } from "gnome-rules-client/api/wars/v1/commands";
import { Status } from "gnome-rules-client/api/wars/v1/table";
import { CommandSchema, type Command, type View } from "gnome-rules-client/api/wars/v1/wars";
import type { Point } from "../../ui/pieces";
import { capitalised, titled } from "../../ui/words";
import { arm } from "../game";
import { apart } from "./plane";

/** A figure's id, or the unit's gun. */
export type Mover = number | "gun";

export type Plan = Partial<Pick<FigureOrder, "target" | "late">> & { path?: Point[] };

export function command(kind: MessageInitShape<typeof CommandSchema>["kind"]): Command {
  return create(CommandSchema, { kind });
}

export function commandOf(choice: Choice): Command {
  return arm(choice.command?.game, "wars")!;
}

export function move(value: Command): Move {
  return { game: { case: "wars", value } };
}

export function planOf(orders: Orders | undefined, mover: Mover): Plan & { path: Point[] } {
  if (mover === "gun") return { path: orders?.gunPath ?? [] };
  const { path = [], target, late } = orders?.figures.find(({ figure }) => figure === mover) ?? {};
  return { path, target, late };
}

/** Returns exact orders in which one mover's plan is changed. */
export function replanned(orders: Orders | undefined, mover: Mover, change: Plan): Orders {
  const figures = (orders?.figures ?? []).filter(({ figure }) => figure !== mover);
  const plan = { ...planOf(orders, mover), ...change };
  if (mover === "gun") return create(OrdersSchema, { figures, gunPath: plan.path });
  const own = plan.target === undefined ? plan.path.length && { path: plan.path } : plan;
  return create(OrdersSchema, {
    figures: own ? [...figures, { figure: mover, ...own }] : figures,
    gunPath: orders?.gunPath,
  });
}

/** Adds fire at a unit to a unit order. Returns undefined if that kind of order cannot fire. */
export function firingAt({ kind }: Command, fireAt: number): Command | undefined {
  if (kind.case !== "advance" && kind.case !== "takeCover" && kind.case !== "withdraw") return undefined;
  return command({ case: kind.case, value: { ...kind.value, fireAt } } as Command["kind"]);
}

/** Returns the unit that a choice targets. A shell's is that of the enemy who is nearest to its point. */
export function quarryOf(choice: Choice, { figures, sides, viewer }: View): number | undefined {
  const { kind } = commandOf(choice);
  if (kind.case === "advance") return kind.value.fireAt === undefined ? kind.value.toward : undefined;
  if (kind.case === "shell") {
    const foes = figures.filter(({ side, status }) => side !== sides[viewer!] && status === Status.STANDING);
    return foes.sort((a, b) => apart(a.at!, kind.value.at!) - apart(b.at!, kind.value.at!))[0]?.unit;
  }
  return kind.value && "target" in kind.value ? kind.value.target : undefined;
}

/** Returns a choice's text, with names in place of numbers. */
export function worded(choice: Choice, view: View): string {
  const { units, objectives } = view;
  if (commandOf(choice).kind.case === "shell") return `Shell ${units[quarryOf(choice, view)!]?.name}`;
  const named = choice.text.replace(/(unit|objective) (\d+)/g, (whole, what: string, id: string) => {
    return (what === "unit" ? units : objectives)[Number(id)]?.name ?? whole;
  });
  return capitalised(named);
}

/** Names a draft that is not in the menu. */
export function wordedDraft({ kind }: Command, { units }: View): string {
  if (kind.case === "declare") return `Declare charge ${units[kind.value.target!]?.name}`;
  if (kind.case === "fire") return `Fire at ${units[kind.value.target]!.name}`;
  return kind.case === "treat" ? `Treat ${kind.value.patient}` : `${titled(kind.case)}, as drawn`;
}
