/** Opens the viewer on a hosted match's log, or on the data of an offline file. */

import type { Route } from "../app/route";
import { useServer } from "../app/server";
import { savedMatch } from "../app/storage";
import { SaveReceipts } from "../match/SaveReceipts";
import { useLoaded } from "../ui/hooks";
import { Pending } from "../ui/Problem";
import { download } from "../ui/export";
import { loadReplay } from "./replay";
import { offlineReplay } from "./offline";
import { Viewer } from "./Viewer";

/** A browser that played in the match checks the log against its own receipts and the key that it saw then. */
export function ReplayPage({ matchId, route }: { matchId: string; route: Route }) {
  const { client } = useServer();
  const { receipts, tickets } = savedMatch(matchId);
  const { value, error } = useLoaded(async (signal) => {
    const log = await client.exportLog(matchId, { signal });
    return {
      log,
      replay: await loadReplay(client, { log, receipts, hostKey: tickets[0]?.hostKey ?? "" }, signal),
    };
  }, []);
  if (!value) return <Pending error={error} />;
  return (
    <Viewer replay={value.replay} route={route}>
      <button class="small" onClick={() => download(`${matchId}.jsonl`, value.log)}>
        Save the log
      </button>
      {receipts.length > 0 && <SaveReceipts matchId={matchId} />}
    </Viewer>
  );
}

export function OfflinePage({ route }: { route: Route }) {
  const { value, error } = useLoaded(() => offlineReplay(route.path[0] ?? ""), []);
  return value ? <Viewer replay={value} route={route} /> : <Pending error={error} />;
}
