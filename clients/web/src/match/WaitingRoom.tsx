/** Shows a match whose seats have not all joined, with the invites if this browser created it. */

import type { Ticket } from "gnome-rules-client";
import type { Snapshot } from "gnome-rules-client/api/v1/match";
import { MatchService, type Term } from "gnome-rules-client/api/v1/match_service";
import type { Game } from "gnome-rules-client/api/v1/rules_service";
import { absolute, link } from "../app/route";
import { useServer } from "../app/server";
import { savedMatch } from "../app/storage";
import { useAction } from "../ui/hooks";
import { Problem } from "../ui/Problem";
import { CopyField } from "../ui/export";
import { Paragraphs, Terms } from "./Guide";
import { SeatWarning } from "./Notices";
import { Players } from "./Players";
import { SeatLink } from "./SeatPage";
import { SpectatorLink } from "./SpectatorLink";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

interface Props {
  matchId: string;
  game?: Game;
  snapshot: Snapshot;
  terms: Term[];
  ticket?: Ticket;
}

export function WaitingRoom({ matchId, game, snapshot, terms, ticket }: Props) {
  const { client } = useServer();
  const { invites = [], ownerToken: token } = savedMatch(matchId);
  const { run, error } = useAction();
  const callOff = async () => {
    if (!confirm("Call this match off? Its invites will stop working.")) return;
    await client.call(MatchService.method.abortMatch, { matchId, reason: "Called off" }, { token });
    location.hash = "#/";
  };
  return (
    <section class="panel narrow">
      <h1>{game?.title}</h1>
      <p>Play starts when every seat is taken.</p>
      {token && !invites.length && <p>The others are offered this rematch where the last match ended.</p>}
      <Players snapshot={snapshot} you={ticket?.seat} />
      {invites.map(
        (invite, seat) =>
          invite &&
          !snapshot.players[seat]?.joined && (
            <div>
              <small>Send this link to whoever takes seat {seat}. It works once.</small>
              <CopyField label={`Invite for seat ${seat}`} text={absolute(link(["join", matchId, invite]))} />
            </div>
          ),
      )}
      {invites.length > 0 && LOOPBACK.test(location.hostname) && (
        <small>
          A link to {location.hostname} opens only on this computer. For a friend elsewhere, serve with{" "}
          <code>--host</code>, and open this page by an address that they can reach.
        </small>
      )}
      {token && <button onClick={() => run(callOff)}>Call it off</button>}
      <Problem error={error} />
      {ticket && <SeatWarning />}
      <SpectatorLink matchId={matchId} />
      {ticket && <SeatLink ticket={ticket} />}
      <h2>The terms</h2>
      <Terms terms={terms} />
      <h2>How to play</h2>
      {game && <Paragraphs game={game} />}
    </section>
  );
}
