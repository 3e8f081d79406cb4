/** Lists every choice as text, with a box to type a move in. It works for any game, and by keyboard. */

import { useState } from "preact/hooks";
import type { Prompt } from "gnome-rules-client/api/v1/match";

/** Without `play` it only shows what the seat could have done. */
export function Menu({ prompt, play }: { prompt?: Prompt; play?: (text: string) => void }) {
  const [open, setOpen] = useState(false);
  const [typed, setTyped] = useState("");
  const words = typed.toLowerCase().split(/\s+/);
  const choices = prompt?.choices ?? [];
  const matching = open
    ? choices.filter(({ text }) => words.every((word) => text.toLowerCase().includes(word)))
    : [];
  const send = (text: string) => play?.(text);
  return (
    <details class="panel menu" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>All moves {choices.length > 0 && <small>{choices.length}</small>}</summary>
      <form class="row joined" onSubmit={(event) => (event.preventDefault(), send(typed))}>
        <input
          aria-label="Type a move"
          placeholder={prompt?.default?.text}
          autocapitalize="off"
          spellcheck={false}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
          onFocus={(event) => event.currentTarget.select()}
        />
        <button disabled={!play}>Send</button>
      </form>
      <div class="scroll stack">
        {[...new Set(matching.map(({ group }) => group))].map((heading) => (
          <div class="row" role="group" aria-label={heading}>
            <h3>{heading}</h3>
            {matching
              .filter(({ group }) => group === heading)
              .map(({ text }) => (
                <button
                  key={`${prompt!.id}/${text}`}
                  class="small"
                  disabled={!play}
                  onClick={() => send(text)}
                >
                  {text}
                </button>
              ))}
          </div>
        ))}
      </div>
    </details>
  );
}
