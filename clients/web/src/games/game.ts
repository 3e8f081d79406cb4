/** What the page needs to draw a game. No code under games/ decides what is legal, since the server does. */

import type { ComponentChildren, ComponentType } from "preact";
import type { Move } from "gnome-rules-client";
import type { Event, Preview } from "gnome-rules-client/api/v1/game";
import type { Choice, Prompt, Snapshot } from "gnome-rules-client/api/v1/match";
import type { Rule } from "gnome-rules-client/api/v1/rules_service";

/** An answer that the page gives for the player whenever it is offered, for as long as it holds. */
export interface Habit {
  choice: Choice;
  /** A sentence that tells the player what is being done. */
  label: string;
  holds(snapshot: Snapshot): boolean;
}

/** The open prompt, when it is the viewer's to answer. */
export interface Turn {
  prompt: Prompt;
  play(move: Move): void;
  /** Has later prompts answered by the habit. This one still needs `play`. */
  adopt(habit: Habit): void;
  /** Words for a move that has been made and has not reached the server yet. */
  waiting?: string;
  preview(move: Move, signal: AbortSignal): Promise<Preview>;
  /** Why the last move was refused. */
  refusal: unknown;
  /** The game's rulebook, from which a refusal's rule is shown. */
  rules: Rule[];
}

export interface TableProps {
  snapshot: Snapshot;
  /** The events that led to the snapshot. */
  events: Event[];
  /** It is false while scrubbing or catching up, so that pieces jump straight to their places. */
  animate: boolean;
  turn?: Turn;
  /** What goes under the table when the viewer has nothing to answer. */
  idle: ComponentChildren;
}

/** A unit that people use, such as inches. `size` is how many of the API's units make one. */
export interface Unit {
  name: string;
  size: number;
}

export interface Drawing {
  blurb: string;
  Cover: ComponentType;
  Table: ComponentType<TableProps>;
  /** True if the table shows `snapshot.text`, which the server sends only on request. */
  needsText?: boolean;
  /** Returns how long these events should stay on screen before the next are shown. */
  lingerMs(events: Event[]): number;
  /** Gives the unit for each option that the form shows in other units than the API's. */
  optionUnits?: Record<string, Unit>;
  /** Draws dice whose faces are not numbers. */
  dice?(event: Event, snapshot: Snapshot): ComponentChildren;
}

type Arm<Holder extends { case?: string }, Id> = Extract<Holder, { case: Id; value: unknown }>["value"];

/** Returns the value of a `oneof` if it has this case, and otherwise undefined. */
export function arm<Holder extends { case?: string; value?: unknown }, Id extends Holder["case"] & string>(
  holder: Holder | undefined,
  id: Id,
): Arm<Holder, Id> | undefined {
  return holder?.case === id ? (holder.value as Arm<Holder, Id>) : undefined;
}
