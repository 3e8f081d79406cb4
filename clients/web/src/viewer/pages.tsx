/** The three ways into the viewer: a hosted match, files from the user, and an offline page. */

import { useState } from "preact/hooks";
import { receiptFile } from "gnome-rules-client";
import { readReceipts } from "gnome-rules-client/log";
import type { Route } from "../app/route";
import { useServer } from "../app/server";
import { kept } from "../app/storage";
import { useAction, useLoaded } from "../ui/hooks";
import { Pending, Problem } from "../ui/Problem";
import { download } from "../ui/sharing";
import { examine, type Evidence } from "./evidence";
import { offlineEvidence } from "./offline";
import { Viewer } from "./Viewer";

const LARGEST_FILE = 64 * 2 ** 20;

/** A browser that played in the match holds the log against its own receipt and the key that it saw then. */
export function ReplayPage({ matchId, route }: { matchId: string; route: Route }) {
  const { client } = useServer();
  const { receipt, tickets } = kept(matchId);
  const receipts = receipt ? [receipt] : [];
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
      {receipt && (
        <button class="small" onClick={() => download(`${matchId}.receipts.jsonl`, receiptFile(receipts))}>
          Save my receipt
        </button>
      )}
    </Viewer>
  );
}

export function OfflinePage({ route }: { route: Route }) {
  const { value, error } = useLoaded(() => offlineEvidence(route.path[0] ?? ""), []);
  return value ? <Viewer evidence={value} route={route} /> : <Pending error={error} />;
}

export function FilesPage({ route }: { route: Route }) {
  const { client } = useServer();
  const [evidence, setEvidence] = useState<Evidence | undefined>(undefined);
  const [receiptFiles, setReceiptFiles] = useState<File[]>([]);
  const [hostKey, setHostKey] = useState("");
  const { run, busy, error } = useAction();
  const open = (file: File | undefined) =>
    file &&
    run(async () => {
      const receipts = await Promise.all(receiptFiles.map((each) => read(each, readReceipts)));
      const log = await read(file, (bytes) => bytes);
      setEvidence(await examine(client, { log, receipts: receipts.flat(), hostKey: hostKey.trim() }));
    });
  if (evidence) {
    return (
      <Viewer evidence={evidence} route={route}>
        <button class="small" onClick={() => (setEvidence(undefined), setReceiptFiles([]))}>
          Open another log
        </button>
      </Viewer>
    );
  }
  return (
    <section
      class="panel narrow"
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => (event.preventDefault(), open(event.dataTransfer?.files[0]))}
    >
      <h1>Settle a dispute</h1>
      <p>The server runs every move and roll of a log again, and shows the match through any seat's eyes.</p>
      <label>
        Your receipts, if you have any
        <input
          type="file"
          multiple
          onChange={(event) => setReceiptFiles([...(event.currentTarget.files ?? [])])}
        />
      </label>
      <label>
        The host's key, if you know it
        <input
          spellcheck={false}
          value={hostKey}
          onInput={(event) => setHostKey(event.currentTarget.value)}
        />
      </label>
      <label class="drop">
        <b>{busy ? "Checking…" : "Drop a log here"}</b>
        <input
          type="file"
          aria-label="Log"
          onClick={(event) => (event.currentTarget.value = "")}
          onChange={(event) => open(event.currentTarget.files?.[0])}
        />
      </label>
      <Problem error={error} />
    </section>
  );
}

async function read<T>(file: File, parse: (bytes: Uint8Array<ArrayBuffer>) => T | Promise<T>): Promise<T> {
  try {
    if (file.size > LARGEST_FILE) throw new Error("It is larger than the limit of 64 MiB.");
    return await parse(new Uint8Array(await file.arrayBuffer()));
  } catch (error) {
    throw new Error(`${file.name}: ${(error as Error).message}`);
  }
}
