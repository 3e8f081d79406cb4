import type { Snapshot } from "gnome-rules-client/api/v1/match";
import { awakens } from "./awakens";
import type { Drawing } from "./game";
import { sweet } from "./sweet";
import { wars } from "./wars";

/** A game that is missing here is still playable, from its text view and the menu. */
export const DRAWINGS: Record<string, Drawing | undefined> = { sweet, awakens, wars };

export function gameOf(snapshot: Snapshot): string {
  return snapshot.view?.game.case ?? "";
}
