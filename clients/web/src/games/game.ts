/** What the page needs to draw a game. Nothing under games/ decides what is legal: the server's choices do. */

import type { ComponentChildren, ComponentType } from "preact";
import type { Move } from "gnome-rules-client";
import type { Event, Preview } from "gnome-rules-client/api/v1/game";
import type { Prompt, Snapshot } from "gnome-rules-client/api/v1/match";

/** The open prompt, when it is the viewer's to answer. */
export interface Turn {
  prompt: Prompt;
  play(move: Move): void;
  preview(move: Move, signal: AbortSignal): Promise<Preview>;
  /** Why the last move was refused. */
  refusal: unknown;
}

export interface TableProps {
  snapshot: Snapshot;
  /** Those that led to the snapshot. */
  events: Event[];
  /** False while scrubbing or catching up, when pieces jump to their places. */
  animate: boolean;
  turn?: Turn;
  /** What goes under the table when the viewer has nothing to answer. */
  idle: ComponentChildren;
}

/** What people count in, and how many of the API's units make one. */
export interface Unit {
  name: string;
  size: number;
}

export interface Drawing {
  blurb: string;
  Cover: ComponentType;
  Table: ComponentType<TableProps>;
  /** How long these events need on screen. */
  lingerMs(events: Event[]): number;
  /** For options that the API does not count as people do. */
  optionUnits?: Record<string, Unit>;
  /** For dice whose faces are not numbers. */
  dice?(event: Event, snapshot: Snapshot): ComponentChildren;
}

type Arm<Holder extends { case?: string }, Id> = Extract<Holder, { case: Id; value: unknown }>["value"];

/** The value of a `oneof`, if it has this case. */
export function arm<Holder extends { case?: string; value?: unknown }, Id extends Holder["case"] & string>(
  holder: Holder | undefined,
  id: Id,
): Arm<Holder, Id> | undefined {
  return holder?.case === id ? (holder.value as Arm<Holder, Id>) : undefined;
}
