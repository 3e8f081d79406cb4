/** Lists the players with their clocks, and marks who is to move. */

import { useContext, useMemo } from "preact/hooks";
import type { Snapshot } from "gnome-rules-client/api/v1/match";
import { ServerContext } from "../app/server";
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
  const isStopped = useContext(ServerContext)?.isReconnecting;
  const stoppedAt = useMemo(() => (isStopped ? performance.now() : undefined), [isStopped]);
  const elapsedMs = live ? Math.max(0, (stoppedAt ?? performance.now()) - live.at) : 0;
  useTicks(live && timed.prompt?.deadline && !isStopped ? 250 : undefined);
  const hasSides = players.some(({ team }) => team);
  return (
    <ol class={`players ${live ? "live" : ""}`} aria-label="Players">
      {players.map(({ name, joined, conceded, team }, seat) => (
        <li class={prompt?.seat === seat ? "prompted" : ""}>
          <Gnome seat={seat} />
          <b class="name">{name}</b>
          {seat === you && <small>you</small>}
          {hasSides && <small>team {String.fromCharCode(65 + team!)}</small>}
          {!joined && <span class="tag">not here yet</span>}
          {conceded && <span class="tag">out of play</span>}
          {prompt?.seat === seat && <span class="tag lit">to move</span>}
          {outcome?.winners.includes(seat) && <span class="tag lit">winner</span>}
          <span class="figure">
            {outcome && team !== undefined && <small>team total </small>}
            {outcome ? outcome.scores[seat] : clockFace(timed, seat, elapsedMs)}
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
  // An empty bank is left out, since a clock that gives time for each move has none.
  if (!bank && !running) return null;
  return (
    <span role="timer" class={running && left < 10_000 ? "urgent" : ""}>
      {bank > 0 && left > bank && <small>{duration(left - bank)} + </small>}
      {duration(bank ? Math.min(bank, left) : left)}
    </span>
  );
}

function duration(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (hours >= 24) return `${Math.floor(hours / 24)} d ${hours % 24} h`;
  if (hours) return `${hours} h ${minutes % 60} min`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}
