/** Draws the figures, guns, objectives and honey. */

import { useMemo } from "preact/hooks";
import type { Move } from "gnome-rules-client/api/wars/v1/events";
import { Status, type Figure } from "gnome-rules-client/api/wars/v1/table";
import type { View } from "gnome-rules-client/api/wars/v1/wars";
import { Piece } from "../../ui/pieces";
import { Flag, Honey } from "./art";
import { labelOf } from "./Inspector";
import { isOnTable } from "./picking";
import { drawn, moveTo, through } from "./plane";
import { GunSprite, Sprite } from "./Sprite";

export const MARCH_MS = 700;

interface Props {
  view: View;
  moves: Move[];
  /** The entry whose moves are to be animated, if any. */
  animatedSeq?: number;
  /** The figures that the open prompt is about. */
  called: number[];
  /** Whether figures and guns are buttons. The field handles their events, by `data-figure` and `data-gun`. */
  pointable: boolean;
  /** Leaves out the lines of contact and dims the bystanders, while a melee is being paired. */
  isPlain: boolean;
}

export function Armies({ view, moves, animatedSeq, called, pointable, isPlain }: Props) {
  const { figures, units } = view;
  const journeyOf = (id: number) => {
    const own = animatedSeq ? moves.filter(({ figure }) => figure === id) : [];
    const points = own.flatMap(({ start, path }) => [start!, ...path]).map(drawn);
    return own.length ? { id: animatedSeq!, points, delayMs: 0, ms: MARCH_MS } : undefined;
  };
  // Fallen figures are drawn under standing ones. A stable order in each layer avoids moving DOM nodes.
  const layers = [Status.DEAD, Status.DOWN, Status.STANDING].map((status) =>
    figures.filter((each) => each.status === status && isOnTable(each)).reverse(),
  );
  return (
    <>
      <Prizes view={view} />
      <path
        class="grave"
        d={layers[0]!.map(({ at }) => `${through([at!])}m-20-20 40 40m0-40-40 40`).join("")}
      />
      <path
        class="melee"
        d={(isPlain ? [] : view.melees)
          .flatMap(({ contacts }) =>
            contacts.map(({ mover, met }) => through([figures[mover]!.at!, figures[met]!.at!])),
          )
          .join("")}
      />
      {units.map(
        ({ id, name, gun, reserve, figures: crew }) =>
          gun &&
          !gun.destroyed &&
          !reserve && (
            <g
              key={id}
              transform={moveTo(gun.at!)}
              aria-label={`Gun of ${name}`}
              {...(crew.some((each) => called.includes(each)) &&
                pointable && { "data-gun": id, class: "called", role: "button", tabindex: 0 })}
            >
              <GunSprite view={view} unit={id} />
            </g>
          ),
      )}
      {[...layers[1]!, ...layers[2]!].map((figure) => (
        <Piece key={figure.id} at={drawn(figure.at!)} journey={journeyOf(figure.id)}>
          <Soldier
            view={view}
            figure={figure}
            called={called.includes(figure.id)}
            pointable={pointable}
            isDim={isPlain && !called.includes(figure.id)}
          />
        </Piece>
      ))}
    </>
  );
}

interface SoldierProps {
  view: View;
  figure: Figure;
  called: boolean;
  pointable: boolean;
  isDim: boolean;
}

function Soldier({ view, figure, called, pointable, isDim }: SoldierProps) {
  const { id, unit, status, locked, radius } = figure;
  const label = labelOf(view, figure);
  return useMemo(
    () => (
      <g
        data-figure={id}
        class={called && pointable ? "called" : undefined}
        opacity={isDim ? 0.45 : undefined}
        role={pointable ? "button" : "img"}
        tabindex={pointable ? (called ? 0 : -1) : undefined}
      >
        <title>{label}</title>
        {status === Status.STANDING && (called || locked) && (
          <circle class={called ? "glow" : "locked"} r={radius + 14} />
        )}
        <Sprite view={view} figure={figure} />
      </g>
    ),
    [label, called, pointable, isDim, view.units[unit]!.seat],
  );
}

function Prizes({ view: { objectives, honey, gaps } }: { view: View }) {
  return (
    <>
      {gaps.map((at) => (
        <circle transform={moveTo(at)} r="50" fill="#a8b069" />
      ))}
      {objectives.map(({ name, at, holder }) => (
        <g transform={moveTo(at!)}>
          <circle r="70" fill="#f0dfae" opacity=".7" />
          <Flag holder={holder} />
          <text class="note" y="150">
            {name}
          </text>
        </g>
      ))}
      {honey.map((at) => (
        <g transform={moveTo(at)}>
          <title>honey</title>
          <Honey />
        </g>
      ))}
    </>
  );
}
