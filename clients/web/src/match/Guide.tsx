/** Shows the server's words on how to play a game, and on the terms of a match. */

import { useState } from "preact/hooks";
import type { Term } from "gnome-rules-client/api/v1/match_service";
import type { Game } from "gnome-rules-client/api/v1/rules_service";
import { setting } from "../app/storage";
import { titled } from "../ui/words";

/** The panel starts open, and above the table on a phone, until the player has closed it once. */
export function HowToPlay({ game, you }: { game: Game; you?: number }) {
  const learned = setting(`learned/${game.id}`);
  const [isNew, setNew] = useState(() => you !== undefined && !learned.get());
  const dismiss = () => (learned.set("yes"), setNew(false));
  const cards = Object.entries(game.cardHelp).sort(([a], [b]) => a.localeCompare(b));
  return (
    <details
      class={`panel guide ${isNew ? "new" : ""}`}
      open={isNew}
      onToggle={(event) => isNew && !event.currentTarget.open && dismiss()}
    >
      <summary>How to play</summary>
      <div class="stack">
        <Paragraphs game={game} />
        {isNew ? (
          <button onClick={dismiss}>Got it</button>
        ) : (
          cards.length > 0 && (
            <Terms label="Cards" terms={cards.map(([name, help]) => ({ name: titled(name), help }))} />
          )
        )}
      </div>
    </details>
  );
}

export function Paragraphs({ game }: { game: Game }) {
  return (
    <div class="stack paragraphs">
      {game.howToPlay.map((paragraph) => (
        <p>{paragraph}</p>
      ))}
    </div>
  );
}

type Stated = Pick<Term, "name" | "help"> & { value?: string };

export function Terms({ terms, label = "Terms" }: { terms: Stated[]; label?: string }) {
  return (
    <ul class="terms" aria-label={label}>
      {terms.map(({ name, value, help }) => (
        <li>
          <b>{name}:</b> <bdi>{value}</bdi> <small>{help}</small>
        </li>
      ))}
    </ul>
  );
}
