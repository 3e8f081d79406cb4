/** Draws the card table from the viewer's side. */

import type { Card, Element, Event, View } from "gnome-rules-client/api/sweet/v1/sweet";
import type { Choice, Player } from "gnome-rules-client/api/v1/match";
import { useStateFor } from "../../ui/hooks";
import { ActionBar } from "../ActionBar";
import { arm, type Habit, type TableProps, type Turn } from "../game";
import { useCardHelp } from "../help";
import { counted } from "../../ui/words";
import { CardFace, cardName, ElementBadge, isOf } from "./Card";
import { Piles, Spotlight } from "./Middle";
import { buttons, offerOf, uses, type Offer } from "./offers";
import { Place, worth } from "./Place";

/** Each kind of prompt has one hint for when there are cards to select, and one for when there are none. */
const HINTS: Record<string, [string, string]> = {
  pick: ["", "Pick the element of your jokers."],
  open: ["Draw, or pick two cards to pay for discards.", "Draw."],
  lay: ["Pick three cards to lay.", "You have nothing to lay."],
  block: ["Spend a card to block?", "None of your cards blocks this."],
  keep: ["You may keep one of the three.", ""],
};

export function Table({ snapshot, events: all, turn, idle }: TableProps) {
  const view = arm(snapshot.view?.game, "sweet")!;
  const events = all.flatMap(({ game }) => arm(game, "sweet") ?? []);
  const names = snapshot.players.map(({ name }) => name);
  const offers = turn?.prompt.choices.map(offerOf) ?? [];
  const [places, setPlaces] = useStateFor<number[]>(turn?.prompt.id, []);
  const blocked = turn && arm(view.phase?.kind, "salvaging")?.combination?.cards;
  const picked = places.map((place) => (blocked ?? view.hand)[place]!);
  const picking = { offers, places, picked, onPlaces: setPlaces };
  const draw = offers.find(({ choice }) => arm(choice.command?.game, "sweet")?.kind.case === "draw");

  const near = view.viewer ?? 0;
  const says = Object.fromEntries(events.flatMap(remarks));
  const place = (seat: number) => (
    <Place
      key={seat}
      view={view}
      seat={seat}
      name={names[seat]!}
      says={says[seat]}
      team={teamOf(view, snapshot.players, seat)}
    />
  );
  return (
    <>
      <div class="felt sweet">
        <div class="rivals">{names.slice(1).map((_, step) => place((near + step + 1) % names.length))}</div>
        <div class="middle">
          <p class="round">
            Deal <b>{view.deal}</b> of {view.options?.deals}
          </p>
          <Piles view={view} onDraw={draw && (() => turn?.play(draw.choice))} />
          <Spotlight
            view={view}
            events={events}
            names={names}
            salvage={blocked && <Hand cards={blocked} {...picking} />}
          />
        </div>
        <div class="near">
          {place(near)}
          {view.viewer !== undefined && (
            <Hand cards={view.hand} joker={view.seats[near]?.joker} label="Hand" {...(!blocked && picking)} />
          )}
        </div>
      </div>
      {turn ? <Actions view={view} turn={turn} offers={offers} picked={picked} /> : idle}
    </>
  );
}

interface HandProps {
  cards: Card[];
  label?: string;
  joker?: Element;
  offers?: Offer[];
  /** Indexes into `cards`, in the order of selection. */
  places?: number[];
  picked?: Card[];
  onPlaces?: (places: number[]) => void;
}

function Hand({ cards, label, joker, offers = [], places = [], picked = [], onPlaces }: HandProps) {
  const helpOf = useCardHelp("sweet");
  const narrowing = offers.some((offer) => offer.cards.length);
  return (
    <div class={`hand ${narrowing ? "narrowing" : ""}`} role="group" aria-label={label}>
      {cards.map((card, place) => {
        const chosen = places.includes(place);
        const fits = offers.some((offer) => uses(offer, [...picked, card]));
        const usable = offers.some((offer) => uses(offer, [card]));
        // A card that does not go with the selected ones starts a new selection.
        const next = chosen ? places.filter((each) => each !== place) : fits ? [...places, place] : [place];
        return (
          <button
            key={`${card}/${place - cards.indexOf(card)}`}
            class={`bare ${fits && !chosen ? "usable" : ""}`}
            style={{ "--turn": place - (cards.length - 1) / 2 }}
            aria-label={cardName(card) + (isOf(card, joker) ? ", joker" : "")}
            title={helpOf(cardName(card))}
            aria-pressed={chosen}
            disabled={!usable}
            onClick={() => onPlaces?.(next)}
          >
            <CardFace card={card} />
            {isOf(card, joker) && <span class="tag lit">★ joker</span>}
          </button>
        );
      })}
    </div>
  );
}

function Actions(props: { view: View; turn: Turn; offers: Offer[]; picked: Card[] }) {
  const { view, turn, offers, picked } = props;
  const helpOf = useCardHelp("sweet");
  const pass = turn.prompt.kind === "block" ? turn.prompt.default : undefined;
  const hint = HINTS[turn.prompt.kind]?.[offers.some(({ cards }) => cards.length) ? 0 : 1];
  return (
    <ActionBar
      turn={turn}
      hint={hint || "Your move."}
      help={picked.length === 1 ? helpOf(cardName(picked[0]!)) : ""}
    >
      {buttons(offers, picked).map(({ choice, label, cards, element, declaration }) => (
        <button
          key={choice.text}
          class={cards.length ? "primary offer" : ""}
          onClick={() => turn.play(choice)}
        >
          <b>
            {label}
            {declaration !== undefined && ` for ${counted(worth(view, declaration), "point")}`}
          </b>
          {element && <ElementBadge element={element} />}
          {cards.map((card) => (
            <CardFace card={card} />
          ))}
          {cards.length === 1 && <span aria-hidden="true">{cardName(cards[0]!).replace(" ", "\n")}</span>}
        </button>
      ))}
      {pass && (
        <button onClick={() => (turn.adopt(forThisTurn(view, pass)), turn.play(pass))}>
          Do not block this turn
        </button>
      )}
    </ActionBar>
  );
}

function forThisTurn({ deal, turn }: View, choice: Choice): Habit {
  return {
    choice,
    label: "You are not blocking this turn.",
    holds(snapshot) {
      const view = arm(snapshot.view?.game, "sweet")!;
      return view.deal === deal && view.turn === turn && !snapshot.outcome;
    },
  };
}

function teamOf(view: View, players: Player[], seat: number) {
  const { team } = players[seat]!;
  const partner = players.findIndex(
    (each, other) => other !== seat && team !== undefined && each.team === team,
  );
  if (partner < 0) return undefined;
  const scores = [seat, partner].flatMap((each) => view.seats[each]!.scores);
  return { partner: players[partner]!.name, total: scores.reduce((sum, score) => sum + score, 0) };
}

function remarks({ kind }: Event): [seat: number, words: string][] {
  switch (kind.case) {
    case "drawSeen":
      return [[kind.value.seat, `Draws ${kind.value.count}`]];
    case "discardsTaken":
      return [[kind.value.seat, `Takes ${kind.value.taken.length}`]];
    case "giftSeen":
      return [[kind.value.receiver, `Gets ${kind.value.count}`]];
    case "combinationAllowed":
      return [[kind.value.seat, "No block"]];
    case "combinationBlocked":
      return [[kind.value.blocker, "Block!"]];
    case "combinationStood":
      return [[kind.value.seat, `+${kind.value.points}`]];
    default:
      return [];
  }
}
