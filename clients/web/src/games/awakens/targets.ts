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
  spot?: Spot;
  road?: Road;
  monster?: number;
  steps?: number;
}

export interface Target extends Offer {
  label: string;
  chosen: boolean;
  press: () => void;
}

export function offerOf(choice: Choice): Offer {
  const {
    card,
    spot,
    road,
    monster,
    steps,
  }: Omit<Offer, "choice" | "card"> & { $typeName: string; card?: Card } = arm(
    choice.command?.game,
    "awakens",
  )!.kind.value!;
  return { choice, card: card && cardName(card), spot, road, monster, steps };
}

/** A place with one choice plays it when clicked. A monster with several chase distances is only selected. */
export function targetsOf(
  offers: Offer[],
  picked: number | undefined,
  play: (choice: Choice) => void,
  pick: (monster: number) => void,
): Target[] {
  return offers
    .filter(({ spot, road, monster }) => spot || road || monster)
    .map((offer) => {
      const { spot, road, monster, choice } = offer;
      const several = monster && offers.filter((other) => other.monster === monster).length > 1;
      return {
        ...offer,
        label: road
          ? `Road ${spotName(road.first!)} to ${spotName(road.second!)}`
          : spot
            ? `Spot ${spotName(spot)}`
            : "",
        chosen: monster === picked,
        press: () => (several ? pick(monster) : play(choice)),
      };
    });
}
