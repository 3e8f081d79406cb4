/** Takes this browser's seats at the same table again, and says when another player has asked for that. */

import type { Player } from "gnome-rules-client/api/v1/match";
import { MatchService } from "gnome-rules-client/api/v1/match_service";
import { link } from "../app/route";
import { useServer } from "../app/server";
import { isAgainstBots, saveMatch, savedMatch, storage } from "../app/storage";
import { useAction, useLoaded, useTicks, useVisible } from "../ui/hooks";
import { Problem } from "../ui/Problem";
import { justJoined } from "./MatchPage";

/** A match's stream ends with the match, so an offer has to be polled for. */
const POLL_MS = 3000;

/** The browser must hold a seat in the match. */
export function PlayAgain({ matchId, players }: { matchId: string; players: Player[] }) {
  const { client, isLocal } = useServer();
  const { tickets } = savedMatch(matchId);
  const { run, busy, error } = useAction();
  const againstBots = isAgainstBots(matchId, tickets[0]!.seat);
  const polls = useTicks(useVisible() && !isLocal && !againstBots ? POLL_MS : undefined);
  const { value } = useLoaded(
    (signal) => client.getMatch(matchId, { token: tickets[0]!.token, signal }),
    [polls],
  );
  const sitAgain = async () => {
    let next = "";
    for (const { seat, token } of tickets) {
      const offer = await client.call(MatchService.method.rematch, { matchId }, { token });
      next = offer.matchId;
      const { seatOf } = savedMatch(next);
      if (seatOf?.[offer.invite] !== undefined) continue;
      // A seat that gave no name is called by its number, which is about to change.
      const name = players[seat]!.name.replace(/^Seat \d+$/, "");
      const { ticket } = await client.join(next, offer.invite, { name, storage });
      const { ownerToken, invite } = offer;
      saveMatch(next, { ownerToken, againstBots, seatOf: { ...seatOf, [invite]: ticket.seat } });
      justJoined.add(next);
    }
    location.hash = link(["match", next]);
  };
  return (
    <>
      <button class="primary" disabled={busy} onClick={() => run(sitAgain)}>
        {value?.rematchOffered ? "Join the rematch" : "Play again"}
      </button>
      <Problem error={error} />
    </>
  );
}
