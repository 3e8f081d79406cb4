/** Shows a match whose seats have not all joined, with the invites if this browser created it. */

import type { Snapshot } from "gnome-rules-client/api/v1/match";
import { MatchService } from "gnome-rules-client/api/v1/match_service";
import { absolute, link } from "../app/route";
import { useServer } from "../app/server";
import { savedMatch } from "../app/storage";
import { useAction } from "../ui/hooks";
import { Problem } from "../ui/Problem";
import { CopyField } from "../ui/export";
import { Players } from "./Players";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export function WaitingRoom(props: { matchId: string; title?: string; snapshot: Snapshot; you?: number }) {
  const { matchId, snapshot } = props;
  const { client } = useServer();
  const { invites = [], ownerToken: token } = savedMatch(matchId);
  const { run, error } = useAction();
  const callOff = async () => {
    await client.call(MatchService.method.abortMatch, { matchId, reason: "Called off" }, { token });
    location.hash = "#/";
  };
  return (
    <section class="panel narrow">
      <h1>{props.title}</h1>
      <p>Play starts when every seat is taken.</p>
      <Players snapshot={snapshot} you={props.you} />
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
      {token && LOOPBACK.test(location.hostname) && (
        <small>
          A link to {location.hostname} opens only on this computer. For a friend elsewhere, serve with{" "}
          <code>--host</code>, and open this page by an address that they can reach.
        </small>
      )}
      {token && <button onClick={() => run(callOff)}>Call it off</button>}
      <Problem error={error} />
    </section>
  );
}
