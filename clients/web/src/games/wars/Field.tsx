/** Draws the battlefield in layers, inside a frame that scrolls. */

import { useMemo } from "preact/hooks";
import type { Event, View } from "gnome-rules-client/api/wars/v1/wars";
import { Aftermath, movesIn, Tracks } from "./Aftermath";
import { Armies } from "./Armies";
import { useGestures } from "./gestures";
import type { Inspected } from "./Inspector";
import { Matchups } from "./Melee";
import { isOnTable, type Pointed } from "./picking";
import { moveTo } from "./plane";
import type { Planning } from "./planner";
import { Plans } from "./Plans";
import { Terrain, Zones } from "./Terrain";
import type { Viewport } from "./viewport";

const LETTER_PX = 13;
/** Below the first scale the figures' numbers would be too small to read. Above the second they stop growing. */
const [NUMBERED_SCALE, FULL_NUMBER_SCALE] = [0.125, 0.2];

interface Props {
  view: View;
  events: Event[];
  animatedSeq?: number;
  planning?: Planning;
  /** The figures that the open prompt is about. */
  called: number[];
  viewport: Viewport;
  inspected: Inspected;
  onInspect(piece: Pointed): void;
}

export function Field({
  view,
  events,
  animatedSeq,
  planning,
  called,
  viewport,
  inspected,
  onInspect,
}: Props) {
  const { frame, scale, canvas } = viewport;
  const terrain = useMemo(() => <Terrain options={view.options!} />, []);
  const moves = events.flatMap(movesIn);
  const phase = view.phase?.kind.case;
  const pairing = phase === "pairing" ? planning : undefined;
  const isBusy = pairing || planning?.undo || planning?.selected !== undefined;
  const marked = view.figures.filter(
    (each) =>
      isOnTable(each) &&
      (inspected.figure === undefined ? each.unit === inspected.unit : each.id === inspected.figure),
  );
  return (
    <div class="field">
      <div ref={frame} class="frame">
        <svg
          {...canvas}
          class={`${planning ? "planning" : ""} ${scale >= NUMBERED_SCALE && !pairing ? "with-numbers" : ""}`}
          style={{
            "--letter": `${LETTER_PX / (scale || 1)}px`,
            "--number": Math.min(1, FULL_NUMBER_SCALE / scale),
          }}
          role="group"
          aria-label="Battlefield"
          {...useGestures(view, planning, onInspect)}
        >
          {terrain}
          {phase === "deploying" && <Zones options={view.options!} />}
          {!pairing && <Tracks moves={moves} />}
          {marked.map(({ at, radius }) => (
            <circle class="inspected" transform={moveTo(at!)} r={radius + 30} />
          ))}
          <Armies
            view={view}
            moves={moves}
            animatedSeq={animatedSeq}
            called={called}
            pointable={Boolean(planning)}
            isPlain={Boolean(pairing)}
          />
          {!isBusy && <Aftermath key={animatedSeq} view={view} events={events} />}
          {pairing && <Matchups planning={pairing} />}
          {planning && <Plans planning={planning} />}
        </svg>
      </div>
    </div>
  );
}
