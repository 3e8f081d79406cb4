/** Draws the moves, shots, blasts, blows and saves of the latest entry. */

import type { Move } from "gnome-rules-client/api/wars/v1/events";
import type { Event, View } from "gnome-rules-client/api/wars/v1/wars";
import type { Point } from "../../ui/pieces";
import { INCH, middleOf, moveTo, through } from "./plane";

/** These are the diameters of a shell's blast, and of a burst of size 1. */
const [BLAST, BURST] = [3 * INCH, 64];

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
          case "hitsSpread": {
            const [target, ...others] = new Set(kind.value.figures);
            return others.map((id) => <Shot from={place(target!, index)} to={place(id, index)} hit />);
          }
          case "shellFired":
            return <Shell from={gun(kind.value.unit)} aim={kind.value.aim!} landed={kind.value.landed} />;
          case "blastStruck":
            return <Burst at={kind.value.at!} size={BLAST / BURST} fill="#c2185b" />;
          case "eggBurst":
            return <Burst at={kind.value.at!} size={kind.value.diameter / BURST} fill="#f08c1a" />;
          case "saveRolled":
          case "hideTested":
          case "shelterTested":
            return kind.value.saved && <Caption at={place(kind.value.figure, index)} text="saved" />;
          case "figureTreated":
            return (
              <Caption at={place(kind.value.patient, index)} text={kind.value.revived ? "revived" : "died"} />
            );
          case "unitDeployed":
            return (
              <Caption
                at={middleOf(kind.value.positions)!}
                text={view.units[kind.value.unit]!.name}
                lift={220}
              />
            );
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

/** Draws the line to where the shell was aimed, and from there the way that it drifted. */
function Shell({ from, aim, landed }: { from: Point; aim: Point; landed?: Point }) {
  return (
    <>
      <Shot from={from} to={aim} hit={false} />
      <path class="crosshair" d={`${through([aim])}m-70 0h140m-70-70v140`} />
      {landed ? <path class="shot" d={through([aim, landed])} /> : <Caption at={aim} text="dud" />}
    </>
  );
}

function Caption({ at, text, lift = 80 }: { at: Point; text: string; lift?: number }) {
  return (
    <text class="note" transform={moveTo(at)} y={-lift}>
      {text}
    </text>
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
