/** Edits and reads the bouts of a melee. The server suggests the first pairing, and checks every later one. */

import type { BoutPreview, Odds, View } from "gnome-rules-client/api/wars/v1/wars";
import { arm } from "../game";
import type { Planning } from "./planner";

interface Bout {
  figure: number;
  foes: number[];
}

/**
 * Puts two opponents into one bout, and keeps the number of bouts and of fighters.
 *
 * Whoever loses a place takes the one that was left. The changed bout goes last, and a figure is borrowed from
 * the first that can spare one, so the player's latest choices are the last to be disturbed.
 */
export function paired(before: Bout[], first: number, second: number): Bout[] {
  const bouts = before.map(({ figure, foes }) => ({ figure, foes: [...foes] }));
  const bout = bouts.find(({ figure }) => figure === first || figure === second);
  if (!bout) return bouts;
  const joiner = bout.figure === first ? second : first;
  const left = bouts.find(({ foes }) => foes.includes(joiner));
  const others = bouts.filter((each) => each !== bout);
  if (left) left.foes = left.foes.filter((id) => id !== joiner);
  bout.foes.push(joiner);
  if (left !== bout && (!left?.foes.length || bout.foes.length > 2)) {
    const lender = (bout.foes.length <= 2 && left && others.find(({ foes }) => foes.length > 1)) || bout;
    const displaced = lender.foes.shift()!;
    left?.foes.push(displaced);
  }
  return [...others, bout];
}

/** A bout as the viewer sees it. */
export interface OwnBout {
  letter: string;
  own: number[];
  foes: number[];
  win?: Odds;
  lose?: Odds;
}

/** Lists the draft's bouts in an order that edits do not change, with whoever is in none of them. */
export function boutsOf({ view, draft, preview }: Planning): { bouts: OwnBout[]; unpaired: number[] } {
  const [phase, given] = [arm(view.phase?.kind, "pairing"), arm(draft.kind, "pair")?.bouts ?? []];
  const bouts = [...given]
    .sort((a, b) => a.figure - b.figure)
    .map((bout, index) => {
      const measured = preview?.bouts.find((each) => `${fighters(each.bout!)}` === `${fighters(bout)}`);
      return { letter: letter(index), ...fromOwnSide(view, bout, measured) };
    });
  const everyone = [...(phase?.own ?? []), ...(phase?.foes ?? [])];
  return { bouts, unpaired: everyone.filter((id) => !given.some((bout) => fighters(bout).includes(id))) };
}

/** The server's odds are those of the bout's single figure, whichever side it is on. */
function fromOwnSide({ figures, sides, viewer }: View, { figure, foes }: Bout, measured?: BoutPreview) {
  const [win, lose] = ["win", "lose"].map((name) => measured?.odds.find(({ outcome }) => outcome === name));
  return figures[figure]!.side === sides[viewer!]
    ? { own: [figure], foes, win, lose }
    : { own: foes, foes: [figure], win: lose, lose: win };
}

function fighters({ figure, foes }: Bout): number[] {
  return [figure, ...foes];
}

/** Counts as a spreadsheet's columns do: A to Z, and then AA. */
function letter(index: number): string {
  return (index < 26 ? "" : letter(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}
