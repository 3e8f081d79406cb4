/** Lists all that the verdict rests on, and lets the user remove each part. */

import type { ComponentChildren } from "preact";
import { counted } from "../ui/words";
import { ownEvidence, rivalLogs, type Evidence, type GivenLog } from "./evidence";

export function EvidenceList({
  evidence,
  onChange,
}: {
  evidence: Evidence;
  onChange: (evidence: Evidence) => void;
}) {
  const { logs, receiptFiles, hostKey, withoutOwn } = evidence;
  const [own, rivals] = [ownEvidence(evidence), rivalLogs(evidence)];
  const change = (fields: Partial<Evidence>) => () => onChange({ ...evidence, ...fields });
  const others = (log: GivenLog) => logs.filter((each) => each !== log);
  const useOf = (log: GivenLog) => {
    if (log === logs[0]) return "the log that is judged";
    return rivals.includes(log)
      ? "another log of this match, held against it"
      : "not a log of this match, so not used";
  };
  return (
    <ul class="evidence" aria-label="Files in use">
      {logs.map((log, index) => (
        <Item name={log.name} use={useOf(log)} onRemove={change({ logs: others(log) })}>
          {index > 0 && (
            <button
              class="small"
              aria-label={`Judge ${log.name}`}
              onClick={change({ logs: [log, ...others(log)] })}
            >
              Judge
            </button>
          )}
        </Item>
      ))}
      {receiptFiles.map((file) => (
        <Item
          name={file.name}
          use={counted(file.count, "receipt")}
          onRemove={change({ receiptFiles: receiptFiles.filter((each) => each !== file) })}
        />
      ))}
      {own.hostKey && (
        <Item
          name="This browser's receipts"
          use={`${counted(own.receipts.length, "receipt")}${hostKey ? "" : ", and the host's key"}`}
          onRemove={change({ withoutOwn: [...withoutOwn, logs[0]!.matchId] })}
        />
      )}
      {hostKey && (
        <Item
          name="The host's key"
          use={`${hostKey.trim().slice(0, 16)}…`}
          onRemove={change({ hostKey: "" })}
        />
      )}
    </ul>
  );
}

function Item(props: { name: string; use: string; onRemove: () => void; children?: ComponentChildren }) {
  return (
    <li>
      <span>
        <b>{props.name}</b> <small>{props.use}</small>
      </span>
      {props.children}
      <button class="small" aria-label={`Remove ${props.name}`} onClick={props.onRemove}>
        Remove
      </button>
    </li>
  );
}
