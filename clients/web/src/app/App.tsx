/** Draws the frame around every page, and picks the page for the current address. */

import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { CallFailed, Client, Code, type Connection } from "gnome-rules-client";
import { RulesService } from "gnome-rules-client/api/v1/rules_service";
import { Lobby } from "../lobby/Lobby";
import { JoinPage } from "../match/JoinPage";
import { MatchPage } from "../match/MatchPage";
import { SeatPage } from "../match/SeatPage";
import { StandingsPage } from "../standings/StandingsPage";
import { Gnome } from "../ui/Gnome";
import { useLoaded } from "../ui/hooks";
import { Pending, Problem } from "../ui/Problem";
import { FilesPage } from "../viewer/FilesPage";
import { offlineData } from "../viewer/offline";
import { OfflinePage, ReplayPage } from "../viewer/pages";
import { useRoute, type Route } from "./route";
import { ServerContext } from "./server";
import { saveSeat, setting } from "./storage";

export function App() {
  const route = useRoute();
  if (offlineData === undefined) return <Online route={route} />;
  return (
    <Frame>
      <OfflinePage key={route.visit} route={route} />
    </Frame>
  );
}

function Online({ route }: { route: Route }) {
  const [connection, onConnection] = useState<Connection>("connected");
  const [access, setAccess] = useState({ apiKey: setting("api-key").get() });
  const client = useMemo(() => {
    // Calls go to the page's own folder, so that they also work under a proxy's path prefix.
    const url = new URL(".", location.href).href;
    return new Client(url, { ...access, patienceMs: Infinity, onConnection, onReceipt: saveSeat });
  }, [access]);
  const { value: server, error } = useLoaded(
    async (signal) => ({ client, ...(await client.call(RulesService.method.listGames, {}, { signal })) }),
    [client],
  );
  const enter = (apiKey: string) => (setting("api-key").set(apiKey), setAccess({ apiKey }));
  return (
    <Frame connection={connection}>
      {server ? (
        <ServerContext.Provider value={{ ...server, isReconnecting: connection === "reconnecting" }}>
          <Page key={route.visit} route={route} />
        </ServerContext.Provider>
      ) : error instanceof CallFailed &&
        [Code.Unauthenticated, Code.PermissionDenied].includes(error.status) ? (
        <KeyForm error={access.apiKey ? error : undefined} onKey={enter} />
      ) : (
        <Pending error={error} />
      )}
    </Frame>
  );
}

export function Page({ route }: { route: Route }) {
  const [page, id = "", invite = ""] = route.path;
  switch (page) {
    case undefined:
      return <Lobby />;
    case "join":
      return <JoinPage matchId={id} invite={invite} />;
    case "match":
      return <MatchPage matchId={id} params={route.params} />;
    case "seat":
      return <SeatPage path={route.path} />;
    case "replay":
      return <ReplayPage matchId={id} route={route} />;
    case "log":
      return <FilesPage route={route} />;
    case "tournament":
      return <StandingsPage tournamentId={id} token={route.params.get("token")?.trim() ?? ""} />;
    default:
      return <Pending error="There is no such page." />;
  }
}

export function Frame({ connection, children }: { connection?: Connection; children: ComponentChildren }) {
  return (
    <>
      <header class="top">
        <a class="brand" href={connection && "#/"}>
          <Gnome /> Gnome rules
        </a>
        <span role="status">
          {connection === "reconnecting" && <b class="reconnecting">Reconnecting…</b>}
        </span>
        {connection && (
          <nav>
            <a href="#/">Play</a>
            <a href="#/log">Check a log</a>
          </nav>
        )}
      </header>
      <main>{children}</main>
    </>
  );
}

function KeyForm({ error, onKey }: { error: unknown; onKey: (key: string) => void }) {
  const [key, setKey] = useState("");
  return (
    <form class="panel narrow" onSubmit={(event) => (event.preventDefault(), onKey(key.trim()))}>
      <h1>This server needs a key</h1>
      <label>
        API key, from whoever runs the server
        <input
          type="password"
          required
          pattern="\s*[ -~]+\s*"
          value={key}
          onInput={(event) => setKey(event.currentTarget.value)}
        />
      </label>
      <Problem error={error} />
      <button class="primary">Enter</button>
    </form>
  );
}
