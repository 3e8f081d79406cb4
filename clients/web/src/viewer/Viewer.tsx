/** The dispute viewer shows the verdict, and the table at any entry as any seat saw it. */

import type { ComponentChildren } from "preact";
import { useCallback, useEffect, useState } from "preact/hooks";
import type { Update } from "gnome-rules-client/api/v1/match";
import type { VerifyLogResponse } from "gnome-rules-client/api/v1/replay_service";
import { absolute, link, wholeParam, type Route } from "../app/route";
import { lingerMs } from "../match/feed";
import { Menu } from "../match/Menu";
import { Narration } from "../match/Narration";
import { Players } from "../match/Players";
import { Stage } from "../match/Stage";
import { useLoaded, useTitle } from "../ui/hooks";
import { Pending, Problem } from "../ui/Problem";
import { CopyField } from "../ui/export";
import type { Replay } from "./replay";
import { Timeline } from "./Timeline";
import { faultyEntry, Verdict } from "./Verdict";
import "./viewer.css";

/** Browsers limit how often a page may rewrite its address, and dragging the slider would exceed that. */
const ADDRESS_DELAY_MS = 300;

interface Props {
  replay: Replay;
  route: Route;
  /** Lists the files that the verdict rests on. */
  files?: ComponentChildren;
  children?: ComponentChildren;
}

export function Viewer(props: Props) {
  const { replay, route, files } = props;
  const { report } = replay;
  const [seat, setSeat] = useState(() => {
    const asked = wholeParam(route.params, "seat");
    return report.seats[asked ?? -1] && asked;
  });
  const { value: loaded, error } = useLoaded(
    async (signal) => ({ seat, updates: await replay.updates(seat, signal) }),
    [seat],
  );
  const updates = loaded?.updates;
  const { update, playing, go, setPlaying } = usePlayhead(updates ?? [], wholeParam(route.params, "at"));
  const moment = link(route.path, { at: update?.seq, seat });
  useAddress(update && moment);
  useTitle(`Replay of ${report.matchId}`);
  if (!loaded || !updates) return <Pending error={error} />;
  const tools = <div class="row">{props.children}</div>;
  if (!update) {
    return (
      <div class="narrow stack">
        <Verdict report={report} files={files}>
          {null}
        </Verdict>
        {tools}
      </div>
    );
  }
  const { seq, snapshot, events } = update;
  const faultAt = Math.min(faultyEntry(report) ?? 0, updates.length);
  const isStale = loaded.seat !== seat;
  const timeline = (
    <Timeline seq={seq} last={updates.length} playing={playing} onSeq={go} onPlaying={setPlaying}>
      <SeatChoice report={report} seat={seat} onSeat={setSeat} />
      {isStale && !error && <small role="status">Loading…</small>}
      <Problem error={error || (seq === faultAt && faultNote(report, seq))} />
    </Timeline>
  );
  // While another seat's view loads, the last one's is hidden in place, so that the timeline keeps its focus.
  return (
    <div class={isStale ? "stale-view" : ""} aria-busy={isStale}>
      <Stage snapshot={snapshot!} events={events} animate={playing} idle={timeline}>
        <Verdict report={report} files={files} onEntry={go} onFault={faultAt ? () => go(faultAt) : undefined}>
          <CopyField label="Link to this moment" text={absolute(moment)} />
          {tools}
        </Verdict>
        <section class="panel">
          <Players snapshot={snapshot!} />
        </section>
        <Narration updates={updates} until={seq - 1} onPick={go} />
        {snapshot!.prompt?.choices[0] && <Menu prompt={snapshot!.prompt} />}
      </Stage>
    </div>
  );
}

/** Entry `seq` is `updates[seq - 1]`. Without a `start` it opens on the last. */
function usePlayhead(updates: Update[], start: number | undefined) {
  const [wanted, setWanted] = useState(start ?? Infinity);
  const [playing, setPlaying] = useState(false);
  const seq = Math.max(1, Math.min(wanted, updates.length));
  const update = updates[seq - 1];
  useEffect(() => {
    if (!playing || !update) return;
    const timer = setTimeout(
      () => (seq < updates.length ? setWanted(seq + 1) : setPlaying(false)),
      lingerMs(update),
    );
    return () => clearTimeout(timer);
  }, [playing, update]);
  return {
    update,
    playing,
    go: useCallback((to: number) => (setPlaying(false), setWanted(to)), []),
    setPlaying(on: boolean) {
      if (on && seq === updates.length) setWanted(1);
      setPlaying(on);
    },
  };
}

function useAddress(fragment: string | undefined): void {
  useEffect(() => {
    if (!fragment) return;
    const timer = setTimeout(() => history.replaceState(null, "", fragment), ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [fragment]);
}

function faultNote({ fault }: VerifyLogResponse, seq: number): string {
  return fault!.seq > seq
    ? `This is the last valid entry. Entry ${fault!.seq} comes next, and has the fault.`
    : fault!.message;
}

function SeatChoice(props: {
  report: VerifyLogResponse;
  seat?: number;
  onSeat: (seat: number | undefined) => void;
}) {
  return (
    <label class="inline">
      Eyes of
      <select
        value={props.seat ?? ""}
        onChange={({ currentTarget: { value } }) => props.onSeat(value ? Number(value) : undefined)}
      >
        <option value="">a spectator</option>
        {props.report.seats.map(({ name }, seat) => (
          <option value={seat}>{name}</option>
        ))}
      </select>
    </label>
  );
}
