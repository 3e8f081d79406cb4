/** Draws the ringed board with its pieces, the latest moves, and the places that can be clicked. */

import { useMemo, useRef } from "preact/hooks";
import {
  Stop,
  type Board as Pieces,
  type Event,
  type Monster,
  type Spot,
} from "gnome-rules-client/api/awakens/v1/awakens";
import { useSize } from "../../ui/hooks";
import { moveFocus, Piece, polyline, pressable, type Point } from "../../ui/pieces";
import { Counter, LotArt, MonsterArt, PicnicArt, TrapArt, WallArt } from "./art";
import { Ground } from "./Ground";
import { Layout, spotName } from "./layout";
import type { Target } from "./targets";
import { pressNearest, viewBoxFor } from "./zoom";

export const MOVE_MS = 520;

interface Props {
  board: Pieces;
  events: Event[];
  /** The entry whose moves are to be animated, if any. */
  animatedSeq?: number;
  targets: Target[];
}

export function Board({ board, events, animatedSeq, targets }: Props) {
  const layout = useMemo(() => new Layout(board.rings), [board.rings]);
  const ground = useMemo(() => <Ground layout={layout} />, [layout]);
  const at = (spot: Spot, further = 0) => placed(layout.point(spot, further), layout.scale);
  const lots = [...new Map(board.lots.map((spot) => [spotName(spot), spot]))];
  const corner = "translate(24 -22)";
  const frame = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(frame);
  const chosen = targets.find((each) => each.chosen);
  const viewBox = viewBoxFor(
    chosen && middleOf(chosen, board, layout),
    layout.scale,
    Math.min(width, height),
  );
  return (
    <div ref={frame} class="board">
      <svg viewBox={viewBox} role="group" aria-label="Board" onKeyDown={moveFocus} onClick={pressNearest}>
        {ground}
        {lots.map(([name, spot]) => (
          <g
            transform={placed(layout.point(spot, 74), 1)}
            {...pressable(`Parking lot at ${name}`, undefined)}
          >
            <LotArt
              numbers={board.lots.flatMap((lot, index) => (spotName(lot) === name ? [index + 1] : []))}
            />
          </g>
        ))}
        {board.picnics.map(({ spot, counter }) => (
          <g transform={at(spot!)} {...pressable(`Picnic at ${spotName(spot!)}`, undefined)}>
            <PicnicArt cloth={counter ? "#e0488f" : undefined} />
            <g transform={corner}>{counter && <Counter value={counter} />}</g>
          </g>
        ))}
        {board.traps.map(({ spot, counter }) => (
          <g transform={at(spot!)} {...pressable(`Trap ${counter} at ${spotName(spot!)}`, undefined)}>
            <TrapArt />
            <g transform={corner}>
              <Counter value={counter} />
            </g>
          </g>
        ))}
        <Monsters board={board} layout={layout} events={events} animatedSeq={animatedSeq} targets={targets} />
        {board.walls.map(({ road, counter }) => (
          <g
            pointer-events="none"
            {...pressable(
              `Wall ${counter} between ${spotName(road!.first!)} and ${spotName(road!.second!)}`,
              undefined,
            )}
          >
            <g transform={layout.across(road!)}>
              <WallArt />
            </g>
            <g transform={placed(layout.middle(road!), layout.scale * 0.9)}>
              <Counter value={counter} />
            </g>
          </g>
        ))}
        {targets.map(
          ({ target: label = "", chosen, press, spot, road }) =>
            (spot || road) && (
              <g
                key={label}
                class={`target ${chosen ? "chosen" : ""}`}
                transform={road ? layout.across(road) : at(spot!)}
                {...pressable(label, press)}
              >
                {road ? <rect x="-28" y="-15" width="56" height="30" rx="10" /> : <circle r="30" />}
              </g>
            ),
        )}
      </svg>
    </div>
  );
}

function middleOf({ road, spot, monster }: Target, { monsters }: Pieces, layout: Layout): Point {
  if (road) return layout.middle(road);
  return layout.point(spot ?? monsters.find(({ number }) => number === monster)!.spot!);
}

function Monsters({ board, layout, events, animatedSeq, targets }: Props & { layout: Layout }) {
  const moves = events.flatMap(({ kind }) =>
    kind.case === "monsterMoved" || kind.case === "monsterChased" ? [kind.value] : [],
  );
  const ways = moves.map(({ monster, move }, order) => {
    const points = layout.trace([move!.start!, ...move!.path]);
    const journey = animatedSeq
      ? { id: animatedSeq, points, delayMs: order * MOVE_MS, ms: MOVE_MS }
      : undefined;
    return {
      monster,
      stop: move!.stop,
      points,
      journey,
      after: { animationDelay: `${(order + 1) * MOVE_MS}ms` },
    };
  });
  const spawned = events.flatMap(({ kind }) => (kind.case === "monstersSpawned" ? kind.value.monsters : []));
  const gone = ways.filter(({ monster }) => !board.monsters.some(({ number }) => number === monster));
  return (
    <>
      {ways.map(({ monster, points, after }) => (
        <path key={`${animatedSeq}/${monster}`} class="trail later" style={after} d={polyline(points)} />
      ))}
      {gone.map(({ monster, stop, points, journey, after }) => (
        <Piece key={`gone/${monster}`} at={points.at(-1)!} journey={journey}>
          <g
            class={stop === Stop.GNOMOHA ? "" : "leaving"}
            style={after}
            transform={`scale(${layout.scale})`}
          >
            <MonsterArt number={monster} />
          </g>
          <text class="cry later" style={after} y="-34">
            {stop === Stop.GNOMOHA ? "Breach!" : "Yum!"}
          </text>
        </Piece>
      ))}
      {board.monsters.map((monster) => {
        const { number, spot, trapped } = monster;
        const target = targets.find((each) => each.monster === number);
        const { point, scale } = huddle(monster, board.monsters, layout);
        const held = board.traps.find(({ holds }) => holds === number);
        return (
          <Piece key={number} at={point} journey={ways.find((way) => way.monster === number)?.journey}>
            <g
              class={spawned.some((each) => each.number === number) ? "later" : ""}
              style={{ animationDelay: `${ways.length * MOVE_MS}ms` }}
              transform={`scale(${scale})`}
              {...pressable(
                `Monster ${number} at ${spotName(spot!)}${trapped ? ", trapped" : ""}`,
                target?.press,
              )}
            >
              {target && <circle class={`halo ${target.chosen ? "chosen" : ""}`} r="36" />}
              <MonsterArt number={number} />
              {trapped && <path class="cage" d="M-28 28V-28h56v56ZM-14-28v56M14-28v56" />}
              <g transform="translate(28 -26)">{held && <Counter value={held.counter} />}</g>
            </g>
          </Piece>
        );
      })}
    </>
  );
}

/** Monsters that share a spot stand in a circle around it, just far enough apart for each number to show. */
function huddle(monster: Monster, all: Monster[], layout: Layout): { point: Point; scale: number } {
  const together = all.filter(({ spot }) => spotName(spot!) === spotName(monster.spot!));
  const { x, y } = layout.point(monster.spot!);
  if (together.length === 1) return { point: { x, y }, scale: layout.scale };
  const angle = (together.indexOf(monster) / together.length) * 2 * Math.PI;
  const scale = layout.scale * (together.length > 4 ? 0.7 : 0.85);
  const reach = (26 * scale) / Math.sin(Math.PI / together.length);
  return {
    point: { x: x + reach * Math.cos(angle), y: y + reach * Math.sin(angle) },
    scale,
  };
}

function placed({ x, y }: Point, scale: number): string {
  return `translate(${x} ${y}) scale(${scale})`;
}
