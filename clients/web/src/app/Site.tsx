/** The page as `make site` builds it. It loads the rules into the browser, and calls no server. */

import { useState } from "preact/hooks";
import { Client } from "gnome-rules-client";
import { RulesService } from "gnome-rules-client/api/v1/rules_service";
import { local } from "gnome-rules-client/local";
import { useLoaded } from "../ui/hooks";
import { Problem } from "../ui/Problem";
import { Frame, Page } from "./App";
import { useRoute } from "./route";
import { ServerContext, type Server } from "./server";
import { saveSeat } from "./storage";

export function Site() {
  const route = useRoute();
  const [progress, onProgress] = useState(0);
  const { value: server, error } = useLoaded(() => start(onProgress), []);
  return (
    <Frame connection="connected">
      {server ? (
        <ServerContext.Provider value={server}>
          <Page key={route.visit} route={route} />
        </ServerContext.Provider>
      ) : error ? (
        <section class="panel narrow">
          <h1>The rules did not load</h1>
          <Problem error={error} />
          <button class="primary" onClick={() => location.reload()}>
            Try again
          </button>
        </section>
      ) : (
        <section class="panel narrow">
          <h1>Loading the rules…</h1>
          <progress aria-label="Loading the rules" value={progress} />
          <small>They run in this browser. Your matches and logs are never sent anywhere.</small>
        </section>
      )}
    </Frame>
  );
}

async function start(onProgress: (fraction: number) => void): Promise<Server> {
  const client = new Client(await local("runtime/", { database: "gnomes", onProgress }), {
    onReceipt: saveSeat,
  });
  return { client, isLocal: true, ...(await client.call(RulesService.method.listGames, {})) };
}
