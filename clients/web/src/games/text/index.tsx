/** Shows any game as the server's text view, with a button for each choice. */

import { GnomeShape, SEAT_COLOURS } from "../../ui/Gnome";
import { ActionBar } from "../ActionBar";
import type { Drawing, TableProps, Turn } from "../game";
import "./text.css";

/** A prompt can have thousands of choices. The rest are under "All moves", which has a filter. */
const MAX_BUTTONS = 24;

export const textDrawing: Drawing = {
  blurb: "This game is played as text.",
  Cover,
  Table,
  needsText: true,
  lingerMs: () => 700,
};

function Cover() {
  return (
    <svg viewBox="-60 -40 120 80" aria-hidden="true">
      <GnomeShape hat={SEAT_COLOURS[1]!} />
    </svg>
  );
}

function Table({ snapshot, turn, idle }: TableProps) {
  return (
    <>
      <pre class="felt text-view" role="group" aria-label="Text view" tabindex={0}>
        {snapshot.text}
      </pre>
      {turn ? <Choices turn={turn} /> : idle}
    </>
  );
}

function Choices({ turn }: { turn: Turn }) {
  const { choices, choicesComplete } = turn.prompt;
  const showsAll = choicesComplete && choices.length <= MAX_BUTTONS;
  return (
    <ActionBar
      turn={turn}
      hint={showsAll ? "Choose a move." : "Choose a move. There are more under All moves."}
    >
      <div class="row text-choices">
        {choices.slice(0, MAX_BUTTONS).map((choice) => (
          <button key={choice.text} onClick={() => turn.play(choice)}>
            {choice.text}
          </button>
        ))}
      </div>
    </ActionBar>
  );
}
