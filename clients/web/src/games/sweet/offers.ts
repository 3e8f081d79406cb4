/** Filters the prompt's choices by the cards that the user has selected. */

import { Declaration, type Card, type Element } from "gnome-rules-client/api/sweet/v1/sweet";
import type { Choice } from "gnome-rules-client/api/v1/match";
import { spoken, titled } from "../../ui/words";
import { arm } from "../game";

export interface Offer {
  choice: Choice;
  label: string;
  /** The cards that the choice names, in its order. */
  cards: Card[];
  element?: Element;
  declaration?: Declaration;
}

/** More suggestions would crowd the bar. Selecting a card narrows them down. */
const SUGGESTED = 3;

export function offerOf(choice: Choice): Offer {
  const kind = arm(choice.command?.game, "sweet")!.kind;
  const offer = (label: string, cards: Card[] = []) => ({ choice, label, cards });
  switch (kind.case) {
    case "pick":
      return { ...offer(""), element: kind.value.element };
    case "takeOne":
      return offer("Take the top discard for", kind.value.discards);
    case "takeFour":
      return offer("Take four discards for", kind.value.discards);
    case "lay":
      return {
        ...offer(`Lay ${spoken(Declaration[kind.value.declaration])}`, kind.value.cards),
        declaration: kind.value.declaration,
      };
    case "block":
      return offer("Block with", [kind.value.card]);
    case "keep":
      return kind.value.card ? offer("Keep", [kind.value.card]) : offer("Keep nothing");
    case "allow":
      return offer("Let it stand");
    default:
      return offer(titled(kind.case));
  }
}

export function uses({ cards }: Offer, picked: Card[]): boolean {
  const copies = (among: Card[], card: Card) => among.filter((each) => each === card).length;
  return picked.every((card) => copies(picked, card) <= copies(cards, card));
}

/** Returns the offers that get a button: those that use the selected cards, and those that need no card. */
export function buttons(offers: Offer[], picked: Card[]): Offer[] {
  const fitting = offers.filter((offer) => offer.cards.length && uses(offer, picked));
  // Two discards come in both orders, and the order of selection says which is meant.
  const inOrder = (offer: Offer) => picked.every((card, index) => offer.cards[index] === card);
  const meant = fitting.filter(
    (offer) =>
      inOrder(offer) ||
      !fitting.some((other) => other.label === offer.label && inOrder(other) && uses(other, offer.cards)),
  );
  const shown =
    meant.length <= SUGGESTED ? meant : meant.filter(({ cards }) => cards.length === picked.length);
  return [...shown, ...offers.filter(({ cards }) => !cards.length)];
}
