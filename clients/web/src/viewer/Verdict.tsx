/** Shows the verifier's report. */

import type { ComponentChildren } from "preact";
import { Verdict as Kind, type VerifyLogResponse } from "gnome-rules-client/api/v1/replay_service";
import { RuleText } from "../ui/Rules";
import { counted } from "../ui/words";

const VERDICTS: Record<Kind, [mark: string, word: string]> = {
  [Kind.UNSPECIFIED]: ["?", "Unknown"],
  [Kind.VALID]: ["✓", "Valid"],
  [Kind.INVALID]: ["✗", "Invalid"],
  [Kind.UNFINISHED]: ["…", "Unfinished"],
  [Kind.CANNOT_CHECK]: ["?", "Cannot be checked"],
};

const INTERVENTIONS: Record<string, string> = {
  timeout: "timed out",
  forfeit: "forfeited",
  pause: "paused the match",
  abort: "aborted the match",
};

interface Props {
  report: VerifyLogResponse;
  files?: ComponentChildren;
  onFault?: () => void;
  onEntry?: (seq: number) => void;
  children: ComponentChildren;
}

export function Verdict({ report, files, onFault, onEntry, children }: Props) {
  const { verdict, fault, entries, receiptsChecked, receiptsIgnored, warnings, missing, decidedBy } = report;
  const [mark, word] = VERDICTS[verdict];
  const isQualified = verdict === Kind.VALID && (decidedBy === "host" || warnings.length > 0);
  const entry = faultyEntry(report);
  return (
    <section class={`panel verdict ${isQualified ? "" : Kind[verdict].toLowerCase()}`} aria-label="Verdict">
      <h1>
        <span aria-hidden="true">{mark}</span> {word}
        {decidedBy === "host" && ", but decided by the host"}
      </h1>
      {fault ? (
        <p>
          {entry && <b>Entry {entry}: </b>}
          {fault.message}
        </p>
      ) : (
        <p>
          Every move and roll of its {counted(entries, "entry", "entries")} was run again, and agrees.
          {receiptsChecked > 0 &&
            ` So ${receiptsChecked > 1 ? "do" : "does"} ${counted(receiptsChecked, "receipt")}.`}{" "}
          {missing}
        </p>
      )}
      {fault?.expected && (
        <dl>
          <dt>Expected</dt>
          <dd>{fault.expected}</dd>
          <dt>Found</dt>
          <dd>{fault.found}</dd>
        </dl>
      )}
      {fault?.ruleText && <RuleText rule={{ id: fault.rule, text: fault.ruleText, mark: "" }} />}
      <Attribution report={report} />
      {warnings.map((warning) => (
        <p class="warning" role="note">
          {warning}
        </p>
      ))}
      {receiptsIgnored > 0 && (
        <p class="warning" role="note">
          Ignored, because this host did not sign them: {receiptsIgnored} of the receipts and other logs.
        </p>
      )}
      <Interventions report={report} onEntry={onEntry} />
      {onFault && (
        <button class="primary" onClick={onFault}>
          Go to the first fault
        </button>
      )}
      {files}
      <details>
        <summary>Signatures{children && ", and a link to this moment"}</summary>
        <div class="stack">
          <Signatures report={report} />
          {children}
        </div>
      </details>
    </section>
  );
}

/** Returns the entry that is wrong. A bad header or closing line has none, nor has a check that was stopped. */
export function faultyEntry({ verdict, fault, entries }: VerifyLogResponse): number | undefined {
  const isInAnEntry = fault && fault.seq > 0 && fault.seq <= entries && fault.kind !== "signature";
  return verdict === Kind.INVALID && isInAnEntry ? fault.seq : undefined;
}

/** Says whose word the file is, and so who is to blame for a fault. */
function Attribution({
  report: { verdict, blame, signedBy, keyWasExpected },
}: {
  report: VerifyLogResponse;
}) {
  const key = keyWasExpected
    ? "Its key is the one that was expected."
    : "No key was given to compare with its own, and anyone can sign under a new one.";
  if (blame === "host") {
    return (
      <p>
        <b>{keyWasExpected ? "The host is to blame." : "Whoever holds this log's key is to blame."}</b> They
        signed this file with the fault in it. {key}
      </p>
    );
  }
  if (blame) {
    return (
      <p>
        <b>This file does not show who is to blame.</b>{" "}
        {signedBy
          ? "It is signed by another key than the expected one"
          : "No signature of the host covers it"}
        , so anyone who had it could have edited it.
      </p>
    );
  }
  if (verdict !== Kind.VALID && verdict !== Kind.UNFINISHED) return null;
  if (!signedBy) return <p>No host signed it, so anyone could have made it.</p>;
  const signed =
    verdict === Kind.VALID ? "The log is signed." : "It is signed as ended, although it has not.";
  return <p>{`${signed} ${key}`}</p>;
}

function Interventions({ report: { interventions, seats }, onEntry }: Pick<Props, "report" | "onEntry">) {
  if (!interventions.length) return null;
  return (
    <ul class="interventions" aria-label="Interventions">
      {interventions.map(({ seq, kind, seat, reason }) => (
        <li>
          <button class="small" onClick={() => onEntry?.(seq)}>
            Entry {seq}
          </button>{" "}
          The host {INTERVENTIONS[kind] ?? kind}
          {seat !== undefined && (
            <>
              {" "}
              <bdi>{seats[seat]?.name}</bdi>
            </>
          )}
          {reason ? (
            <>
              :{" "}
              <q>
                <bdi>{reason}</bdi>
              </q>
            </>
          ) : (
            "."
          )}
        </li>
      ))}
    </ul>
  );
}

function Signatures({
  report: { matchId, signedBy, receiptsChecked, seats },
}: {
  report: VerifyLogResponse;
}) {
  return (
    <dl>
      <dt>Match</dt>
      <dd>{matchId || "unknown"}</dd>
      <dt>Host</dt>
      <dd>{signedBy ?? "No signature was confirmed."}</dd>
      <dt>Receipts</dt>
      <dd>{receiptsChecked} checked</dd>
      {seats.map(({ name, signed, unsigned }) => (
        <>
          <dt class="name">{name}</dt>
          <dd>
            signed {signed} of {counted(signed + unsigned, "move")}
          </dd>
        </>
      ))}
    </dl>
  );
}
