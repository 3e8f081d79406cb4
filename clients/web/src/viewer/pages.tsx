/** The viewer on a log that comes with the page: a hosted match's, or an offline file's. */

import type { Route } from "../app/route";
import { useServer } from "../app/server";
import { kept } from "../app/storage";
import { SaveReceipts } from "../match/SaveReceipts";
import { useLoaded } from "../ui/hooks";
import { Pending } from "../ui/Problem";
import { download } from "../ui/sharing";
import { examine } from "./evidence";
import { offlineEvidence } from "./offline";
import { Viewer } from "./Viewer";

/** A browser that played in the match holds the log against its own receipts and the key that it saw then. */
export function ReplayPage({ matchId, route }: { matchId: string; route: Route }) {
  const { client } = useServer();
  const { receipts, tickets } = kept(matchId);
  const { value, error } = useLoaded(async (signal) => {
    const log = await client.exportLog(matchId, { signal });
    return {
      log,
      evidence: await examine(client, { log, receipts, hostKey: tickets[0]?.hostKey ?? "" }, signal),
    };
  }, []);
  if (!value) return <Pending error={error} />;
  return (
    <Viewer evidence={value.evidence} route={route}>
      <button class="small" onClick={() => download(`${matchId}.jsonl`, value.log)}>
        Save the log
      </button>
      {receipts.length > 0 && <SaveReceipts matchId={matchId} />}
    </Viewer>
  );
}

export function OfflinePage({ route }: { route: Route }) {
  const { value, error } = useLoaded(() => offlineEvidence(route.path[0] ?? ""), []);
  return value ? <Viewer evidence={value} route={route} /> : <Pending error={error} />;
}
