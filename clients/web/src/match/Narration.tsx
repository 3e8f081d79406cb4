/** Shows the server's sentences for the latest entries. In a game with a story, the dice fold beneath it. */

import { useMemo } from "preact/hooks";
import type { Event } from "gnome-rules-client/api/v1/game";
import type { Update } from "gnome-rules-client/api/v1/match";
import { drawingFor, gameIdOf } from "../games";
import { Dice, rollsIn } from "../ui/Dice";

/** This is enough to look back over a few rounds. The viewer's timeline reaches the rest. */
const MAX_SENTENCES = 40;

interface Props {
  updates: Update[];
  /** The index of the last update to show. */
  until: number;
  onPick?: (seq: number) => void;
}

export function Narration({ updates, until, onPick }: Props) {
  let [from, sentences] = [until + 1, 0];
  while (from > 0 && sentences < MAX_SENTENCES) sentences += passages(updates[--from]!.events).length;
  const shown = updates.slice(from, until + 1).filter(({ events }) => events.length);
  return (
    <div
      class={`panel narration ${onPick ? "numbered" : ""}`}
      role="log"
      aria-label="What has happened"
      tabindex={0}
    >
      <div>
        {" "}
        {shown.map((update) => (
          <Entry key={update.seq} update={update} onPick={onPick} />
        ))}
      </div>
    </div>
  );
}

/** An event with a story opens a passage. An event that is in no passage stands alone. */
function passages(events: Event[]): Event[][] {
  const found: Event[][] = [];
  for (const event of events) {
    const open = found.at(-1);
    if (!event.story && open?.[0]!.story) open.push(event);
    else found.push([event]);
  }
  return found;
}

/** The list is anchored at its end, so unfolding a passage would push its first line out of sight. */
function keepInView({ currentTarget }: { currentTarget: HTMLDetailsElement }) {
  currentTarget.querySelector("summary")!.scrollIntoView({ block: "nearest" });
}

function Entry({ update, onPick }: { update: Update; onPick: Props["onPick"] }) {
  return useMemo(() => {
    const { seq, events, snapshot } = update;
    const ownDice = drawingFor(gameIdOf(snapshot!)).dice;
    const line = (event: Event) => (
      <p>
        {event.text} {ownDice?.(event, snapshot!) ?? rollsIn(event).map((roll) => <Dice roll={roll} />)}
      </p>
    );
    return (
      <div class="entry">
        {onPick && (
          <button
            class="bare seq"
            aria-label={`Go to entry ${seq}`}
            tabindex={-1}
            onClick={() => onPick(seq)}
          >
            {seq}
          </button>
        )}
        {passages(events).map((passage) => {
          const first = passage[0]!;
          if (passage.length === 1 && ["", first.text].includes(first.story)) return line(first);
          return (
            <details onToggle={keepInView}>
              <summary>{first.story}</summary>
              {passage.map(line)}
            </details>
          );
        })}
      </div>
    );
  }, [update, onPick]);
}
