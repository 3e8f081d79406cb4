/** Shows the verifier's report. */

import type { ComponentChildren } from "preact";
import { Verdict as Kind, type VerifyLogResponse } from "gnome-rules-client/api/v1/replay_service";
import { counted } from "../ui/words";

const VERDICTS: Record<Kind, [mark: string, word: string]> = {
  [Kind.UNSPECIFIED]: ["?", "Unknown"],
  [Kind.VALID]: ["✓", "Valid"],
  [Kind.INVALID]: ["✗", "Invalid"],
  [Kind.UNFINISHED]: ["…", "Unfinished"],
  [Kind.CANNOT_CHECK]: ["?", "Cannot be checked"],
};

interface Props {
  report: VerifyLogResponse;
  onFault?: () => void;
  children: ComponentChildren;
}

export function Verdict({ report, onFault, children }: Props) {
  const { verdict, fault, entries, receiptsChecked, warnings } = report;
  const [mark, word] = VERDICTS[verdict];
  return (
    <section class={`panel verdict ${Kind[verdict].toLowerCase()}`} aria-label="Verdict">
      <h1>
        <span aria-hidden="true">{mark}</span> {word}
      </h1>
      {fault ? (
        <p>
          {fault.seq > 0 && <b>Entry {fault.seq}: </b>}
          {fault.message}
        </p>
      ) : (
        <p>
          Every move and roll of its {counted(entries, "entry", "entries")} was run again, and agrees.
          {receiptsChecked > 0 &&
            ` So ${receiptsChecked > 1 ? "do" : "does"} ${counted(receiptsChecked, "receipt")}.`}
        </p>
      )}
      {warnings.map((warning) => (
        <p class="warning" role="note">
          {warning}
        </p>
      ))}
      {fault?.expected && (
        <dl>
          <dt>Expected</dt>
          <dd>{fault.expected}</dd>
          <dt>Found</dt>
          <dd>{fault.found}</dd>
        </dl>
      )}
      {onFault && (
        <button class="primary" onClick={onFault}>
          Go to the first fault
        </button>
      )}
      <details>
        <summary>Evidence{children && ", and a link to this moment"}</summary>
        <div class="stack">
          <Signatures report={report} />
          {children}
        </div>
      </details>
    </section>
  );
}

function Signatures({
  report: { matchId, signedBy, receiptsChecked, receiptsIgnored, seats },
}: {
  report: VerifyLogResponse;
}) {
  return (
    <dl>
      <dt>Match</dt>
      <dd>{matchId || "unknown"}</dd>
      <dt>Host</dt>
      <dd>
        {signedBy
          ? `${signedBy} signed it. That counts only if you know this key.`
          : "No signature was confirmed."}
      </dd>
      <dt>Receipts</dt>
      <dd>
        {receiptsChecked} checked{receiptsIgnored > 0 && `, ${receiptsIgnored} not signed by this host`}
      </dd>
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
