/** Lays out the board, with the counters and everyone's open hands beside it. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { View } from "gnome-rules-client/api/awakens/v1/awakens";
import { useSettling } from "../../match/guard";
import { Gnome } from "../../ui/Gnome";
import { useStateFor } from "../../ui/hooks";
import { counted, listed } from "../../ui/words";
import { ActionBar } from "../ActionBar";
import { arm, type TableProps, type Turn } from "../game";
import { useCardHelp } from "../help";
import { Board } from "./Board";
import { CardFace, cardName, thingOf } from "./Card";
import { ColourDie } from "./dice";
import { offerOf, targetsOf, type Offer } from "./targets";

interface Picked {
  /** An index into the viewer's hand. */
  place?: number;
  /** The name of a spot, road or monster. */
  target?: string;
}

export function Table({ snapshot, events, animate, turn, idle }: TableProps) {
  const view = arm(snapshot.view?.game, "awakens")!;
  const [picked, pick] = useStateFor<Picked>(turn?.prompt.id, {});
  const offers = turn?.prompt.choices.map(offerOf) ?? [];
  const card = view.seats[view.viewer ?? -1]?.hand[picked.place ?? -1];
  const withCard = card ? offers.filter((offer) => offer.card === cardName(card)) : [];
  const targets = targetsOf(withCard, picked.target, (target) => pick({ ...picked, target }));
  return (
    <>
      <div class="felt awakens">
        <div class="beside">
          <Tally view={view} />
          {snapshot.players.map(({ name }, seat) => (
            <OpenHand
              view={view}
              seat={seat}
              name={name}
              {...(seat === view.viewer && { offers, picked, pick })}
            />
          ))}
        </div>
        {/* The board follows the hands in tab order, because a card is picked before its place. */}
        <Board
          board={view.board!}
          events={events.flatMap(({ game }) => arm(game, "awakens") ?? [])}
          animatedSeq={animate ? snapshot.seq : undefined}
          targets={targets}
        />
        <small class="keys">The arrow keys go from place to place, and Enter chooses.</small>
      </div>
      {turn ? <Actions turn={turn} offers={offers} withCard={withCard} picked={picked} pick={pick} /> : idle}
    </>
  );
}

function Tally({ view: { round, breaches, score, deckSize, options } }: { view: View }) {
  const figures = [
    ["Round", `${round}/${options?.rounds}`],
    ["Breaches", `${breaches}/${options?.breaches}`],
    ["Team score", score],
    ["Deck", deckSize],
  ];
  return (
    <dl class="tally">
      {figures.map(([name, figure]) => (
        <div>
          <dt>{name}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}

interface HandProps {
  view: View;
  seat: number;
  name: string;
  offers?: Offer[];
  picked?: Picked;
  pick?: (picked: Picked) => void;
}

function OpenHand({ view, seat, name, offers = [], picked, pick }: HandProps) {
  const helpOf = useCardHelp("awakens");
  const phase = view.phase?.kind;
  const active = view.active === seat && (phase?.case === "opening" || phase?.case === "playing");
  const colours = active ? arm(phase, "playing")?.colours : undefined;
  return (
    <section class={`place ${active ? "active" : ""} ${pick ? "own" : ""}`} aria-label={name}>
      <header>
        <Gnome seat={seat} />
        <b class="name">{name}</b>
        {colours ? (
          <span class="tray">
            <small>{listed(colours.map(thingOf)) || "blank"}</small>
            <ColourDie colours={colours} />
          </span>
        ) : (
          active && <span class="tag lit">turn</span>
        )}
      </header>
      <div class={`hand ${offers.length ? "narrowing" : ""}`} role="group" aria-label={pick && "Hand"}>
        {view.seats[seat]!.hand.map((card, place) => {
          const usable = offers.some((offer) => offer.card === cardName(card));
          const chosen = picked?.place === place;
          return (
            <button
              class={`bare ${usable && !chosen ? "usable" : ""}`}
              title={helpOf(cardName(card))}
              aria-pressed={chosen}
              disabled={!usable}
              onClick={() => pick?.(chosen ? {} : { place })}
            >
              <CardFace card={card} />
            </button>
          );
        })}
      </div>
    </section>
  );
}

interface ActionsProps {
  turn: Turn;
  offers: Offer[];
  withCard: Offer[];
  picked: Picked;
  pick: (picked: Picked) => void;
}

function Actions({ turn, offers, withCard, picked, pick }: ActionsProps) {
  const helpOf = useCardHelp("awakens");
  const ready = withCard.filter(({ target }) => target === picked.target);
  const swapping = turn.prompt.kind === "discard";
  const first = useRef<HTMLButtonElement>(null);
  // "End turn" appears where "Back" was, so a second click must not reach it.
  const [backs, setBacks] = useState(0);
  const isSettling = useSettling(backs);
  useLayoutEffect(() => first.current?.focus({ preventScroll: true }), [picked.target]);
  return (
    <ActionBar
      turn={turn}
      hint={swapping ? "You may swap one card before you roll." : hint(offers, withCard[0], picked)}
      help={picked.target ? "" : helpOf(withCard[0]?.card ?? "")}
    >
      {ready.map(({ choice, card, steps }, index) => (
        <button ref={index ? undefined : first} class="primary" onClick={() => turn.play(choice)}>
          {steps ? counted(steps, "step") : swapping ? `Swap ${card} and roll` : `Play ${card} here`}
        </button>
      ))}
      {picked.target && (
        <button onClick={() => (setBacks(backs + 1), pick({ place: picked.place }))}>Back</button>
      )}
      {offers
        .filter(({ card }) => !card && !picked.target)
        .map(({ choice }) => (
          <button key={choice.text} disabled={isSettling} onClick={() => turn.play(choice)}>
            {swapping ? "Keep my hand and roll" : "End turn"}
          </button>
        ))}
    </ActionBar>
  );
}

function hint(offers: Offer[], example: Offer | undefined, picked: Picked): string {
  if (picked.target)
    return example?.monster ? `${picked.target}: how far is it chased?` : `${picked.target}.`;
  if (example) return `Point at a ${example.monster ? "monster" : example.road ? "road" : "spot"}.`;
  return offers.some(({ card }) => card) ? "Pick a card to play." : "You have no card to play.";
}
