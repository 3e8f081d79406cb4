/** Draws the moves, shots, blasts and blows of the latest entry. */

import type { Move } from "gnome-rules-client/api/wars/v1/events";
import type { Event, View } from "gnome-rules-client/api/wars/v1/wars";
import type { Point } from "../../ui/pieces";
import { moveTo, through } from "./plane";

export function movesIn({ kind }: Event): Move[] {
  if (kind.case === "medicMoved") return [kind.value.move!];
  return kind.case === "unitMoved" || kind.case === "unitDriven" ? kind.value.moves : [];
}

export function Tracks({ moves }: { moves: Move[] }) {
  return <path class="track" d={moves.map(({ start, path }) => through([start!, ...path])).join("")} />;
}

export function Aftermath({ view, events }: { view: View; events: Event[] }) {
  /** Returns where a figure stood at event `index`. It may have moved since. */
  const place = (id: number, index: number) =>
    events
      .slice(index)
      .flatMap(movesIn)
      .find(({ figure }) => figure === id)?.start ?? view.figures[id]!.at!;
  const gun = (unit: number) => view.units[unit]!.gun!.at!;
  return (
    <g class="aftermath">
      {events.map(({ kind }, index) => {
        switch (kind.case) {
          case "shotFired":
          case "eggThrown":
            return (
              <Shot
                from={place(kind.value.shooter, index)}
                to={place(kind.value.target, index)}
                hit={kind.value.hits > 0}
              />
            );
          case "canisterFired":
            return view.units[kind.value.target]!.figures.filter((id) =>
              events.some((each) => each.kind.case === "figureFell" && each.kind.value.figure === id),
            ).map((id) => <Shot from={gun(kind.value.unit)} to={place(id, index)} hit />);
          case "shellFired":
            return <Shot from={gun(kind.value.unit)} to={kind.value.landed ?? kind.value.aim!} hit={false} />;
          case "blastStruck":
            return <Burst at={kind.value.at!} size={5} fill="#c2185b" />;
          case "boutFought":
          case "brawled":
            return kind.value.loser !== undefined && <Burst at={place(kind.value.loser, index)} size={1.3} />;
          default:
            return null;
        }
      })}
    </g>
  );
}

function Shot({ from, to, hit }: { from: Point; to: Point; hit: boolean }) {
  return (
    <>
      <path class={hit ? "shot" : "shot missed"} d={through([from, to])} />
      {hit && <Burst at={to} size={1.3} />}
    </>
  );
}

function Burst({ at, size, fill = "#ffcf4d" }: { at: Point; size: number; fill?: string }) {
  return (
    <path
      d="M0-32 7-16 23-23 16-7 32 0 16 7 23 23 7 16 0 32-7 16-23 23-16 7-32 0-16-7-23-23-7-16Z"
      transform={`${moveTo(at)} scale(${size})`}
      fill={fill}
      stroke="#7a1d0e"
      stroke-width="3"
      opacity=".9"
    />
  );
}
