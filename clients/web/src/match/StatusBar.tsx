/** While the viewer has nothing to answer, this bar says whom the match is waiting for, or how it ended. */

import { Status, type Snapshot } from "gnome-rules-client/api/v1/match";
import { link } from "../app/route";
import { savedMatch } from "../app/storage";
import { listed, titled } from "../ui/words";
import { PlayAgain } from "./PlayAgain";
import type { Answering } from "./turn";

interface Props {
  matchId: string;
  snapshot: Snapshot;
  /** The seat that is being shown, if any. */
  you?: number;
  /** How many entries have yet to be shown. */
  behind: number;
  onSkip: () => void;
  answering: Answering;
}

export function StatusBar({ matchId, snapshot, you, behind, onSkip, answering }: Props) {
  const { automatic, habit, waiting, dropHabit } = answering;
  const over = snapshot.status === Status.FINISHED || snapshot.status === Status.ABORTED;
  const { tickets, tournamentLink } = savedMatch(matchId);
  const alsoMine = !behind && tickets.find(({ seat }) => seat === snapshot.prompt?.seat && seat !== you);
  return (
    <section class={`panel actions ${over ? "over" : ""}`} aria-label={over ? "Result" : "Status"}>
      <div class="row">
        <b class="hint">
          {waiting ?? (automatic ? `Playing for you: ${automatic.text}` : headline(snapshot, behind))}
          {habit && <small>{habit.label}</small>}
        </b>
        {habit && <button onClick={dropHabit}>Ask me again</button>}
        {behind > 0 && <button onClick={onSkip}>Skip ahead</button>}
        {alsoMine && tickets.length > 1 && (
          <a class="button" href={link(["match", matchId], { seat: alsoMine.seat })}>
            Take seat {alsoMine.seat}
          </a>
        )}
        {over && (
          <>
            <a class="button" href={link(["replay", matchId])}>
              Replay and check
            </a>
            <a class="button" href="#/">
              Lobby
            </a>
            {tournamentLink ? (
              <a class="button primary" href={tournamentLink}>
                Back to the tournament
              </a>
            ) : (
              you !== undefined && <PlayAgain matchId={matchId} players={snapshot.players} />
            )}
          </>
        )}
      </div>
    </section>
  );
}

function headline({ status, outcome, players, prompt }: Snapshot, behind: number): string {
  if (outcome) {
    const winners = outcome.winners.map((seat) => players[seat]!.name);
    const who = winners.length ? `${listed(winners)} win${winners.length > 1 ? "" : "s"}!` : "Nobody wins.";
    return `${titled(outcome.reason)}. ${who}`;
  }
  if (status === Status.ABORTED) return "The match was aborted.";
  if (status === Status.PAUSED) return "The host has paused the match.";
  return prompt && !behind ? `Waiting for ${players[prompt.seat]?.name}…` : "Play goes on…";
}
