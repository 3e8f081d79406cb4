/** Opens the viewer on the user's files, which may be dropped anywhere on the page and in any order. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { wholeParam, type Route } from "../app/route";
import { useServer } from "../app/server";
import { useAction, useDrop, useLoaded } from "../ui/hooks";
import { Problem } from "../ui/Problem";
import { judge, NO_EVIDENCE, withFiles, type Evidence, type GivenLog } from "./evidence";
import { EvidenceList } from "./EvidenceList";
import { Viewer } from "./Viewer";

interface Props {
  route: Route;
  /** A hosted match's log, which the page starts with. `children` are shown while it is the one judged. */
  hosted?: GivenLog;
  children?: ComponentChildren;
}

export function FilesPage({ route, hosted, children }: Props) {
  const { client } = useServer();
  const [evidence, setEvidence] = useState<Evidence>({ ...NO_EVIDENCE, logs: hosted ? [hosted] : [] });
  const { run, busy, error, clear } = useAction();
  const take = (files: File[], asReceipts = false) =>
    run(async () => setEvidence(await withFiles(client, evidence, files, asReceipts)));
  useDrop(take);
  const [log] = evidence.logs;
  const judged = useLoaded(
    async (signal) => log && { evidence, replay: await judge(client, evidence, signal) },
    [evidence],
  );
  const list = <EvidenceList evidence={evidence} onChange={(next) => (clear(), setEvidence(next))} />;
  // A verdict is shown only beside the very evidence that it was reached on.
  if (!busy && judged.value?.evidence === evidence) {
    const files = (
      <>
        {list}
        <label>
          Add receipts, the host's key or another log
          <FileInput onFiles={take} />
        </label>
      </>
    );
    return (
      <>
        <Problem error={error} />
        <Viewer key={judged.value.replay} replay={judged.value.replay} route={route} files={files}>
          {log === hosted ? (
            children
          ) : (
            <small>The link does not contain the log, so send the file with it.</small>
          )}
          <button class="small" onClick={() => (clear(), setEvidence(NO_EVIDENCE))}>
            Open another log
          </button>
        </Viewer>
      </>
    );
  }
  if (busy || (log && !judged.error)) return <p class="loading">Checking…</p>;
  const at = wholeParam(route.params, "at");
  return (
    <section class="panel narrow">
      <h1>Settle a dispute</h1>
      <p>Every move and roll of a log is run again, and the match is shown through any seat's eyes.</p>
      <label>
        Your receipts, if you have any
        <FileInput onFiles={(files) => take(files, true)} />
      </label>
      <label>
        The host's key, if you know it
        <input
          spellcheck={false}
          readOnly={Boolean(log)}
          value={evidence.hostKey}
          onInput={(event) => setEvidence({ ...evidence, hostKey: event.currentTarget.value })}
        />
      </label>
      <label class="drop">
        <b>Drop a log here</b>
        <small>{at ? `It will open at entry ${at}.` : "Receipts and the host's key can come with it."}</small>
        <FileInput label="Log" onFiles={take} />
      </label>
      {list}
      <Problem error={error || judged.error} />
    </section>
  );
}

/** The input is emptied at once, so that the same file can be chosen again after it was removed. */
function FileInput({ label, onFiles }: { label?: string; onFiles: (files: File[]) => void }) {
  return (
    <input
      type="file"
      multiple
      aria-label={label}
      onChange={({ currentTarget: input }) => (onFiles([...(input.files ?? [])]), (input.value = ""))}
    />
  );
}
