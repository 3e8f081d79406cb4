/** Draws the cards and the score in front of one seat. */

import { Declaration, type Combination, type View } from "gnome-rules-client/api/sweet/v1/sweet";
import { Gnome } from "../../ui/Gnome";
import { counted, spoken } from "../../ui/words";
import { CardBack, CardFace, ElementBadge } from "./Card";

interface Props {
  view: View;
  seat: number;
  name: string;
  /** What the seat has just done, in a word or two. */
  says?: string;
  /** The name of the seat's partner, and what the two have scored together. */
  team?: { partner: string; total: number };
}

export function Place({ view, seat, name, says, team }: Props) {
  const { joker, handSize, laid, scores, blocksLeft } = view.seats[seat]!;
  const playing = view.phase?.kind.case !== "finished";
  const active = view.active === seat && playing;
  const standing = playing ? laid.reduce((sum, each) => sum + worth(view, each.declaration), 0) : 0;
  return (
    <section class={`place ${active ? "active" : ""}`} aria-label={name}>
      <header>
        <Gnome seat={seat} />
        <b class="name">{name}</b>
        {active && <span class="tag lit">turn</span>}
        <span class="score" title={`By deal: ${scores.join(", ") || "none yet"}`}>
          {scores.reduce((sum, score) => sum + score, 0)} <small>pts</small>
          {standing > 0 && (
            <span class="standing" title="Standing in this deal">
              {" "}
              +{standing}
            </span>
          )}
        </span>
      </header>
      <div class="holding">
        {joker !== undefined && (
          <span class="element">
            <ElementBadge element={joker} />
            <small>jokers</small>
          </span>
        )}
        {blocksLeft !== undefined && <small class="tag">{counted(blocksLeft, "block")} left</small>}
        {seat !== view.viewer && (
          <span class="backs" role="img" aria-label={`${counted(handSize, "card")} in hand`}>
            {Array.from({ length: Math.min(handSize, 9) }, () => (
              <CardBack />
            ))}
            <b>{handSize}</b>
          </span>
        )}
      </div>
      {team && (
        <p class="team">
          Team total <b>{team.total}</b> <span class="name">with {team.partner}</span>
        </p>
      )}
      <div class="laid">
        {laid.map((combination) => (
          <Trio combination={combination} />
        ))}
      </div>
      {says && (
        <span key={says} class="says">
          {says}
        </span>
      )}
    </section>
  );
}

export function Trio({ combination: { cards, declaration } }: { combination: Combination }) {
  return (
    <figure class="trio">
      <div>
        {cards.map((card) => (
          <CardFace card={card} />
        ))}
      </div>
      <figcaption>{spoken(Declaration[declaration])}</figcaption>
    </figure>
  );
}

/** Returns a combination's points, as the match's options give them. */
export function worth({ options }: View, declaration: Declaration): number {
  const listed = Object.entries(options?.points ?? {});
  return Number(listed.find(([name]) => spoken(name) === spoken(Declaration[declaration]))?.[1] ?? 0);
}
