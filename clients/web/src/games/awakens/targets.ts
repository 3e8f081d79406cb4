/** Filters the prompt's choices by a card and then by a place on the board. */

import type { Card, Road, Spot } from "gnome-rules-client/api/awakens/v1/awakens";
import type { Choice } from "gnome-rules-client/api/v1/match";
import { arm } from "../game";
import { cardName } from "./Card";
import { spotName } from "./layout";

export interface Offer {
  choice: Choice;
  /** The card's name. */
  card?: string;
  /** The name of the spot, road or monster that the card is played on. */
  target?: string;
  spot?: Spot;
  road?: Road;
  monster?: number;
  steps?: number;
}

export interface Target extends Offer {
  chosen: boolean;
  press: () => void;
}

type Fields = Omit<Offer, "choice" | "card"> & { $typeName: string; card?: Card };

export function offerOf(choice: Choice): Offer {
  const { card, spot, road, monster, steps }: Fields = arm(choice.command?.game, "awakens")!.kind.value!;
  const target =
    (road && `Road ${spotName(road.first!)} to ${spotName(road.second!)}`) ??
    (spot && `Spot ${spotName(spot)}`) ??
    (monster ? `Monster ${monster}` : undefined);
  return { choice, card: card && cardName(card), target, spot, road, monster, steps };
}

/** Pressing a target only selects it. The move is then confirmed in the action bar. */
export function targetsOf(
  offers: Offer[],
  picked: string | undefined,
  pick: (target: string) => void,
): Target[] {
  return offers.flatMap((offer) => {
    const { target } = offer;
    return target ? [{ ...offer, chosen: target === picked, press: () => pick(target) }] : [];
  });
}
