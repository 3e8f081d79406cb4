/** Lays out the battle: the armies beside the field, and the orders below it. */

import { useState } from "preact/hooks";
import { Status } from "gnome-rules-client/api/wars/v1/table";
import type { Event, View } from "gnome-rules-client/api/wars/v1/wars";
import { arm, type TableProps } from "../game";
import { movesIn } from "./Aftermath";
import { Field } from "./Field";
import { Inspector, type Inspected } from "./Inspector";
import { Orders } from "./Orders";
import { usePlanning } from "./planner";
import { Roster } from "./Roster";
import { useViewport, type Focus } from "./viewport";

export function Table({ snapshot, events: all, animate, turn, idle }: TableProps) {
  const view = arm(snapshot.view?.game, "wars")!;
  const { width = 0, depth = 0, turns, title } = view.options!;
  const events = all.flatMap(({ game }) => arm(game, "wars") ?? []);
  const names = snapshot.players.map(({ name }) => name);
  const planning = usePlanning(view, turn);
  const called = calledIn(view);
  const focus = turn ? promptFocus(view, called, turn.prompt.hash) : eventFocus(view, called, events);
  const viewport = useViewport(width, depth, focus);
  const [inspected, inspect] = useState<Inspected>({});
  const showUnit = (unit: number) => {
    inspect({ unit });
    viewport.show(placesOf(view, view.units[unit]!.figures));
  };
  return (
    <>
      <div class="felt wars">
        <header>
          <p>
            {view.phase?.kind.case === "deploying" ? <b>Deployment</b> : `Turn ${view.turn} of ${turns}`}
            <small class="name">{title}</small>
          </p>
          <button aria-label="Zoom out" disabled={!viewport.zoomOut} onClick={viewport.zoomOut}>
            −
          </button>
          <button aria-label="Zoom in" disabled={!viewport.zoomIn} onClick={viewport.zoomIn}>
            +
          </button>
        </header>
        <Roster view={view} names={names} onUnit={showUnit} />
        <Field
          view={view}
          events={events}
          animatedSeq={animate ? snapshot.seq : undefined}
          {...{ planning, called, viewport, inspected }}
          onInspect={({ figure, unit }) => inspect({ figure: figure?.id, unit })}
        />
        <Inspector view={view} names={names} inspected={inspected} />
        <small class="keys">Enter selects a figure, and the arrow keys move it.</small>
      </div>
      {turn && planning ? <Orders turn={turn} planning={planning} /> : idle}
    </>
  );
}

/** Returns the standing figures that the open prompt is about. */
function calledIn({ phase, units, figures }: View): number[] {
  switch (phase?.kind.case) {
    case "ordering":
    case "declaring":
      return units[phase.kind.value.unit]!.figures.filter((id) => figures[id]!.status === Status.STANDING);
    case "pairing":
      return [...phase.kind.value.own, ...phase.kind.value.foes];
    case "treating":
      return [phase.kind.value.medic];
    default:
      return [];
  }
}

function promptFocus(view: View, called: number[], key: string): Focus {
  if (view.phase?.kind.case === "deploying") {
    const { southWest, northEast } = view.options!.zones[view.sides[view.viewer!]!]!;
    return { key, points: [southWest!, northEast!] };
  }
  return { key, points: placesOf(view, called), isCloseUp: view.phase?.kind.case === "pairing" };
}

/** While others play, the view follows whoever was just placed, moved or struck, or else whoever is next. */
function eventFocus(view: View, called: number[], events: Event[]): Focus {
  const busy = events.flatMap(({ kind }) => {
    if (kind.case === "unitDeployed") return view.units[kind.value.unit]!.figures;
    return kind.case === "figureFell" ? [kind.value.figure] : [];
  });
  const moved = events.flatMap(movesIn).map(({ figure }) => figure);
  const ids = [busy, moved, called].find((each) => each.length) ?? [];
  const unit = view.figures[ids[0] ?? -1]?.unit;
  const together = ids.filter((id) => view.figures[id]!.unit === unit);
  return { key: `${together}`, points: together.map((id) => view.figures[id]!.at!) };
}

/** Returns where these figures are. The dead, and those in reserve, are left out. */
function placesOf({ figures }: View, ids: number[]) {
  const present = ids.filter((id) => [Status.STANDING, Status.DOWN].includes(figures[id]!.status));
  return present.map((id) => figures[id]!.at!);
}
