/** The viewer on files from the user, which may be dropped anywhere on the page and in any order. */

import { useState } from "preact/hooks";
import { wholeParam, type Route } from "../app/route";
import { useServer } from "../app/server";
import { useAction, useDrop } from "../ui/hooks";
import { Problem } from "../ui/Problem";
import { listed } from "../ui/words";
import { examine, type Evidence } from "./evidence";
import { exhibitOf, sorted, type Dossier } from "./files";
import { Viewer } from "./Viewer";

const NOTHING: Dossier = { receipts: [], hostKey: "" };

export function FilesPage({ route }: { route: Route }) {
  const { client } = useServer();
  const [dossier, setDossier] = useState(NOTHING);
  const [evidence, setEvidence] = useState<Evidence | undefined>(undefined);
  const { run, busy, error } = useAction();
  const take = (files: File[]) =>
    run(async () => {
      const given = await sorted(files);
      // What was held against one log says nothing of the next.
      const held = given.log && dossier.log ? NOTHING : dossier;
      const next = {
        log: given.log ?? held.log,
        receipts: given.receipts.length ? given.receipts : held.receipts,
        hostKey: given.hostKey || held.hostKey,
      };
      if (next.log) setEvidence(await examine(client, await exhibitOf(next.log, next)));
      setDossier(next);
    });
  useDrop(take);
  if (evidence) {
    return (
      <>
        <Problem error={error} />
        <Viewer key={evidence} evidence={evidence} route={route}>
          <small>The link does not hold the log, so send the file with it.</small>
          <button class="small" onClick={() => (setEvidence(undefined), setDossier(NOTHING))}>
            Open another log
          </button>
        </Viewer>
      </>
    );
  }
  const at = wholeParam(route.params, "at");
  return (
    <section class="panel narrow">
      <h1>Settle a dispute</h1>
      <p>The server runs every move and roll of a log again, and shows the match through any seat's eyes.</p>
      <label>
        Your receipts, if you have any
        <input
          type="file"
          multiple
          onChange={(event) => setDossier({ ...dossier, receipts: [...(event.currentTarget.files ?? [])] })}
        />
      </label>
      {dossier.receipts.length > 0 && (
        <small role="status">
          The log will be held against {listed(dossier.receipts.map(({ name }) => name))}.
        </small>
      )}
      <label>
        The host's key, if you know it
        <input
          spellcheck={false}
          value={dossier.hostKey}
          onInput={(event) => setDossier({ ...dossier, hostKey: event.currentTarget.value })}
        />
      </label>
      <label class="drop">
        <b>{busy ? "Checking…" : "Drop a log here"}</b>
        <small>{at ? `It will open at entry ${at}.` : "Receipts and the host's key can come with it."}</small>
        <input
          type="file"
          multiple
          aria-label="Log"
          onClick={(event) => (event.currentTarget.value = "")}
          onChange={(event) => take([...(event.currentTarget.files ?? [])])}
        />
      </label>
      <Problem error={error} />
    </section>
  );
}
