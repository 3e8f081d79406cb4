/** Opens the viewer on the user's files, which may be dropped anywhere on the page and in any order. */

import { useState } from "preact/hooks";
import { wholeParam, type Route } from "../app/route";
import { useServer } from "../app/server";
import { useAction, useDrop } from "../ui/hooks";
import { Problem } from "../ui/Problem";
import { listed } from "../ui/words";
import { loadReplay, type Replay } from "./replay";
import { readRequest, classify, type GivenFiles } from "./files";
import { Viewer } from "./Viewer";

const NO_FILES: GivenFiles = { receipts: [], hostKey: "" };

export function FilesPage({ route }: { route: Route }) {
  const { client } = useServer();
  const [givenFiles, setGivenFiles] = useState(NO_FILES);
  const [replay, setReplay] = useState<Replay | undefined>(undefined);
  const { run, busy, error } = useAction();
  const take = (files: File[]) =>
    run(async () => {
      const given = await classify(files);
      // The receipts and the key that came with one log do not apply to the next.
      const held = given.log && givenFiles.log ? NO_FILES : givenFiles;
      const next = {
        log: given.log ?? held.log,
        receipts: given.receipts.length ? given.receipts : held.receipts,
        hostKey: given.hostKey || held.hostKey,
      };
      if (next.log) setReplay(await loadReplay(client, await readRequest(next.log, next)));
      setGivenFiles(next);
    });
  useDrop(take);
  if (replay) {
    return (
      <>
        <Problem error={error} />
        <Viewer key={replay} replay={replay} route={route}>
          <small>The link does not contain the log, so send the file with it.</small>
          <button class="small" onClick={() => (setReplay(undefined), setGivenFiles(NO_FILES))}>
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
          onChange={(event) =>
            setGivenFiles({ ...givenFiles, receipts: [...(event.currentTarget.files ?? [])] })
          }
        />
      </label>
      {givenFiles.receipts.length > 0 && (
        <small role="status">
          The log will be checked against {listed(givenFiles.receipts.map(({ name }) => name))}.
        </small>
      )}
      <label>
        The host's key, if you know it
        <input
          spellcheck={false}
          value={givenFiles.hostKey}
          onInput={(event) => setGivenFiles({ ...givenFiles, hostKey: event.currentTarget.value })}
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
