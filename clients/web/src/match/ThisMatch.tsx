/** The panel with a match's settings, its links, and the way out of it. */

import { useState } from "preact/hooks";
import type { Seat } from "gnome-rules-client";
import type { Snapshot } from "gnome-rules-client/api/v1/match";
import { useServer } from "../app/server";
import { setting } from "../app/storage";
import { useAction } from "../ui/hooks";
import { Problem } from "../ui/Problem";
import type { Automation } from "./automatic";
import { PACES, type Pace } from "./feed";
import { SaveReceipts } from "./SaveReceipts";
import { SeatLink } from "./SeatPage";
import { SpectatorLink } from "./SpectatorLink";

interface Props {
  matchId: string;
  seat?: Seat;
  /** The newest snapshot. */
  snapshot: Snapshot;
  pace: Pace;
  onPace(pace: Pace): void;
  automation: Automation;
}

export function ThisMatch({ matchId, seat, snapshot, pace, onPace, automation }: Props) {
  const { isLocal } = useServer();
  return (
    <details class="panel">
      <summary>This match</summary>
      <div class="stack">
        <PaceChoice pace={pace} onPace={onPace} />
        {seat && <Aids automation={automation} />}
        {!isLocal && (
          <>
            <SpectatorLink matchId={matchId} />
            {seat && <SeatLink ticket={seat.ticket} />}
          </>
        )}
        {seat && <SaveReceipts matchId={matchId} />}
        {seat && snapshot.prompt && !snapshot.players[seat.ticket.seat]?.conceded && <Resign seat={seat} />}
      </div>
    </details>
  );
}

export function savedPace(): Pace {
  const saved = setting("pace").get();
  return Object.hasOwn(PACES, saved) ? (saved as Pace) : "normal";
}

function PaceChoice({ pace, onPace }: { pace: Pace; onPace: (pace: Pace) => void }) {
  const choose = (chosen: string) => (setting("pace").set(chosen), onPace(chosen as Pace));
  return (
    <label class="inline">
      Pace
      <select value={pace} onChange={(event) => choose(event.currentTarget.value)}>
        {Object.keys(PACES).map((name) => (
          <option>{name}</option>
        ))}
      </select>
    </label>
  );
}

function Aids({ automation }: { automation: Automation }) {
  const [isGuarded, setGuarded] = useState(setting("click-guard").get() !== "off");
  const guard = (on: boolean) => (setting("click-guard").set(on ? "on" : "off"), setGuarded(on));
  return (
    <>
      <Switch label="Play my only legal move for me" isOn={automation.isOn} onTurn={automation.turn} />
      {automation.amongPeople && (
        <small>It waits about as long as you usually think, so as not to give your hand away.</small>
      )}
      <Switch label="Ignore clicks just after a new question" isOn={isGuarded} onTurn={guard} />
    </>
  );
}

function Switch({ label, isOn, onTurn }: { label: string; isOn: boolean; onTurn(on: boolean): void }) {
  return (
    <label class="switch">
      <input type="checkbox" checked={isOn} onChange={(event) => onTurn(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

function Resign({ seat }: { seat: Seat }) {
  const { run, error } = useAction();
  const resign = () => confirm("Resign this match? It cannot be undone.") && run(() => seat.resign());
  return (
    <>
      <button onClick={resign}>Resign</button>
      <Problem error={error} />
    </>
  );
}
