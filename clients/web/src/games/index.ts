/** Finds the drawing for a game. */

import type { Snapshot } from "gnome-rules-client/api/v1/match";
import { awakens } from "./awakens";
import type { Drawing } from "./game";
import { sweet } from "./sweet";
import { textDrawing } from "./text";
import { wars } from "./wars";

const DRAWINGS = new Map(Object.entries({ sweet, awakens, wars }));

/** A game that has no drawing of its own, such as a plug-in game, is shown as text. */
export function drawingFor(gameId: string): Drawing {
  return DRAWINGS.get(gameId) ?? textDrawing;
}

export function gameIdOf({ view }: Snapshot): string {
  return view?.game.case === "generic" ? view.game.value.game : (view?.game.case ?? "");
}
