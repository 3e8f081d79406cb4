/** Draws the middle of the table, with the two piles and any combination that may be blocked. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Event, View } from "gnome-rules-client/api/sweet/v1/sweet";
import { CardBack, CardFace } from "./Card";
import { Trio } from "./Place";

const FANNED = 4;

export function Piles({ view, onDraw }: { view: View; onDraw?: () => void }) {
  const [spread, setSpread] = useState(false);
  const from = spread ? 0 : Math.max(0, view.discards.length - FANNED);
  return (
    <>
      <figure class="pile">
        <button
          class={`bare ${onDraw ? "usable" : ""}`}
          aria-label="Draw pile"
          disabled={!onDraw}
          onClick={onDraw}
        >
          <CardBack />
        </button>
        <figcaption>{view.pileSize} to draw</figcaption>
      </figure>
      <figure class={`discards ${spread ? "all" : ""}`}>
        <div>
          {view.discards.slice(from).map((card, index) => (
            <CardFace key={`${from + index}/${card}`} card={card} />
          ))}
        </div>
        <figcaption>
          <button class="bare fold" aria-expanded={spread} onClick={() => setSpread(!spread)}>
            {view.discards.length} discarded · <u>{spread ? "fold" : "see all"}</u>
          </button>
        </figcaption>
      </figure>
    </>
  );
}

interface Props {
  view: View;
  events: Event[];
  names: string[];
  /** The blocked cards as buttons, for the seat that may keep one. */
  salvage: ComponentChildren;
}

export function Spotlight({ view, events, names, salvage }: Props) {
  const phase = view.phase?.kind;
  if (phase?.case === "awaitingBlock") {
    return (
      <div class="spotlight" role="group" aria-label="Block window">
        <b>{names[view.active]} lays</b>
        <Trio combination={phase.value.combination!} />
        <span>
          {phase.value.asked === view.viewer ? "Do you block?" : `Will ${names[phase.value.asked]} block?`}
        </span>
      </div>
    );
  }
  if (phase?.case === "salvaging") {
    return (
      <div class="spotlight blocked" role="group" aria-label="Blocked combination">
        <b>Blocked!</b>
        <div class="row joined">
          {salvage || <Trio combination={phase.value.combination!} />}
          <span class="blocker">
            <CardFace card={phase.value.block} />
          </span>
        </div>
      </div>
    );
  }
  const ended = events.map(({ kind }) => kind).find((kind) => kind.case === "dealEnded")?.value;
  if (!ended) return null;
  return (
    <div class="spotlight">
      <b>
        Deal {ended.deal}: {ended.closer === undefined ? "the pile ran out" : `${names[ended.closer]} closes`}
      </b>
      {ended.scores.map((score, seat) => (
        <span>
          {names[seat]} +{score}
        </span>
      ))}
    </div>
  );
}
