/** Lists the players with their clocks, and marks who is to move. */

import type { Snapshot } from "gnome-rules-client/api/v1/match";
import { Gnome } from "../ui/Gnome";
import { useTicks } from "../ui/hooks";

interface Props {
  snapshot: Snapshot;
  you?: number;
  /** The newest snapshot, and the `performance.now()` at which it came. Without it the clocks do not run. */
  live?: { snapshot: Snapshot; at: number };
}

export function Players({ snapshot, you, live }: Props) {
  const { players, prompt, outcome } = snapshot;
  const timed = live?.snapshot ?? snapshot;
  useTicks(live && timed.prompt?.deadline ? 250 : undefined);
  return (
    <ol class={`players ${live ? "live" : ""}`} aria-label="Players">
      {players.map(({ name, joined, conceded }, seat) => (
        <li class={prompt?.seat === seat ? "prompted" : ""}>
          <Gnome seat={seat} />
          <b class="name">{name}</b>
          {seat === you && <small>you</small>}
          {!joined && <span class="tag">not here yet</span>}
          {conceded && <span class="tag">gave up</span>}
          {prompt?.seat === seat && <span class="tag lit">to move</span>}
          {outcome?.winners.includes(seat) && <span class="tag lit">winner</span>}
          <span class="figure">
            {outcome ? outcome.scores[seat] : clockFace(timed, seat, live ? performance.now() - live.at : 0)}
          </span>
        </li>
      ))}
    </ol>
  );
}

/** Shows what is left of this prompt's grace time, followed by the seat's bank. */
function clockFace({ clocks, prompt }: Snapshot, seat: number, elapsedMs: number) {
  if (!clocks) return null;
  const bank = Number(clocks.banksMs[seat] ?? 0);
  const running = prompt?.seat === seat && prompt.deadline !== undefined;
  const left = running ? Math.max(0, Number(prompt.deadline! - clocks.serverTime) - elapsedMs) : bank;
  const seconds = Math.ceil(Math.min(bank, left) / 1000);
  return (
    <span role="timer" class={running && left < 10_000 ? "urgent" : ""}>
      {left > bank && <small>{Math.ceil((left - bank) / 1000)} s + </small>}
      {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, "0")}
    </span>
  );
}
