/** Tells a seated player what is happening to their seat without them. */

import type { Update } from "gnome-rules-client/api/v1/match";
import { useServer } from "../app/server";
import { canKeepSeats, savedMatch } from "../app/storage";
import { arm } from "../games/game";
import { counted } from "../ui/words";

export function Notices({ matchId, you, updates }: { matchId: string; you: number; updates: Update[] }) {
  const snapshot = updates.at(-1)?.snapshot;
  if (!snapshot?.prompt) return null;
  const ownLast = savedMatch(matchId).receipts.findLast(({ command }) => command?.startsWith(`${you}/move/`));
  const missed = updates
    .slice(updates.findLastIndex(({ seq }) => seq <= (ownLast?.seq ?? 0)) + 1)
    .flatMap(({ events }) => events)
    .filter(({ game }) => arm(arm(game, "common")?.kind, "timedOut")?.seat === you).length;
  if (snapshot.players[you]!.conceded) {
    return (
      <Notice text="You have left this match. Any moves that are due from your seat are made for you." />
    );
  }
  if (!missed) return <SeatWarning />;
  const moves = `${counted(missed, "move was", "moves were")} made for you`;
  return <Notice text={`Your time ran out, so ${moves}. Answer in time to take over again.`} />;
}

/** Shows nothing unless the browser refuses to store anything. */
export function SeatWarning() {
  const { isLocal } = useServer();
  if (canKeepSeats()) return null;
  const remedy = isLocal ? "" : " Once seated, keep the link from “Carry my seat”, under “This match”.";
  return <Notice text={`This browser cannot save your seat, so a reload would lose it.${remedy}`} />;
}

function Notice({ text }: { text: string }) {
  return (
    <p class="notice" role="status">
      {text}
    </p>
  );
}
