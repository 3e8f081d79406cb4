/** Opens the viewer on a hosted match's log, or on the data of an offline file. */

import type { Route } from "../app/route";
import { useServer } from "../app/server";
import { savedMatch } from "../app/storage";
import { SaveReceipts } from "../match/SaveReceipts";
import { useLoaded } from "../ui/hooks";
import { Pending } from "../ui/Problem";
import { download } from "../ui/export";
import { FilesPage } from "./FilesPage";
import { offlineReplay } from "./offline";
import { Viewer } from "./Viewer";

export function ReplayPage({ matchId, route }: { matchId: string; route: Route }) {
  const { client } = useServer();
  const { value: log, error } = useLoaded(
    async (signal) => ({
      name: "The server's log",
      matchId,
      bytes: await client.exportLog(matchId, {
        token: savedMatch(matchId).spectatorToken || undefined,
        signal,
      }),
    }),
    [],
  );
  if (!log) return <Pending error={error} />;
  return (
    <FilesPage route={route} hosted={log}>
      <button class="small" onClick={() => download(`${matchId}.jsonl`, log.bytes)}>
        Save the log
      </button>
      {savedMatch(matchId).receipts.length > 0 && <SaveReceipts matchId={matchId} />}
    </FilesPage>
  );
}

export function OfflinePage({ route }: { route: Route }) {
  const { value, error } = useLoaded(() => offlineReplay(route.path[0] ?? ""), []);
  return value ? <Viewer replay={value} route={route} /> : <Pending error={error} />;
}
