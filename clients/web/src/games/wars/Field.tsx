/** Draws the battlefield, which zooms inside a frame that scrolls. */

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Event, View } from "gnome-rules-client/api/wars/v1/wars";
import { useSize } from "../../ui/hooks";
import { Aftermath, movesIn, Tracks } from "./Aftermath";
import { Armies } from "./Armies";
import { useGestures } from "./gestures";
import type { Planning } from "./planner";
import { Plans } from "./Plans";
import { Terrain } from "./Terrain";

const [ZOOM_STEP, MOST_ZOOM] = [1.5, 8];
/** How much of the table a phone shows at first. */
const PHONE_SPAN = 2400;
/** The margin leaves room for the hats of figures at the table's edge. */
const MARGIN = 40;
const LETTER_PX = 13;

interface Props {
  view: View;
  events: Event[];
  animatedSeq?: number;
  planning?: Planning;
}

export function Field({ view, events, animatedSeq, planning }: Props) {
  const { width = 0, depth = 0 } = view.options!;
  // A phone starts zoomed in, since a figure would otherwise be too small to tap.
  const [zoom, setZoom] = useState(
    matchMedia("(max-width: 600px)").matches ? Math.max(1, width / PHONE_SPAN) : 1,
  );
  const terrain = useMemo(() => <Terrain options={view.options!} />, []);
  const frame = useRef<HTMLDivElement>(null);
  const room = useSize(frame);
  const [across, down] = [width + 2 * MARGIN, depth + 2 * MARGIN];
  const scale = zoom * Math.min(room.width / across, room.height / down);
  const [moves, called] = [events.flatMap(movesIn), calledIn(view)];
  const focus = planning ? called[0] : (moves[0]?.figure ?? called[0]);
  useLayoutEffect(() => {
    const piece = zoom > 1 && frame.current!.querySelector(`[data-figure="${focus}"]`);
    if (!piece) return;
    const [inner, outer] = [piece.getBoundingClientRect(), frame.current!.getBoundingClientRect()];
    frame.current!.scrollBy(inner.x - outer.x - outer.width / 2, inner.y - outer.y - outer.height / 2);
  }, [zoom, focus, scale > 0]);
  return (
    <div class="field">
      <div ref={frame} class="frame">
        <svg
          class={planning ? "planning" : ""}
          width={Math.floor(scale * across)}
          height={Math.floor(scale * down)}
          style={{ "--letter": `${Math.max(55, LETTER_PX / (scale || 1))}px` }}
          viewBox={`${-MARGIN} ${-depth - MARGIN} ${across} ${down}`}
          role="group"
          aria-label="Battlefield"
          {...useGestures(view, planning)}
        >
          {terrain}
          <Tracks moves={moves} />
          <Armies
            view={view}
            moves={moves}
            animatedSeq={animatedSeq}
            called={called}
            pointable={Boolean(planning)}
          />
          {!planning?.touched && planning?.selected === undefined && (
            <Aftermath key={animatedSeq} view={view} events={events} />
          )}
          {planning && <Plans view={view} planning={planning} />}
        </svg>
      </div>
      <div class="zoom">
        <button aria-label="Zoom in" disabled={zoom >= MOST_ZOOM} onClick={() => setZoom(zoom * ZOOM_STEP)}>
          +
        </button>
        <button
          aria-label="Zoom out"
          disabled={zoom <= 1}
          onClick={() => setZoom(Math.max(1, zoom / ZOOM_STEP))}
        >
          −
        </button>
      </div>
    </div>
  );
}

/** Returns the figures that the open prompt is about. */
function calledIn({ phase, units }: View): number[] {
  switch (phase?.kind.case) {
    case "ordering":
    case "declaring":
      return units[phase.kind.value.unit]!.figures;
    case "pairing":
      return [...phase.kind.value.own, ...phase.kind.value.foes];
    case "treating":
      return [phase.kind.value.medic];
    default:
      return [];
  }
}
