/** Shows the pairing of a melee: a letter for each bout on the field, and a card with its odds in the bar. */

import { chance } from "./measures";
import { boutsOf } from "./pairing";
import { moveTo, through } from "./plane";
import type { Planning } from "./planner";
import { afterFighter } from "./pointing";

const COLOURS = ["#8d2517", "#1c4f8f", "#1d6336", "#6a3a9c", "#8a5200", "#0b6670", "#a01d62", "#33261c"];

function colour(index: number): string {
  return COLOURS[index % COLOURS.length]!;
}

/** Foes may stand far apart, so lines would cross. Only the selected figure's bout gets them. */
export function Matchups({ planning }: { planning: Planning }) {
  const { view, selected } = planning;
  const { bouts, unpaired } = boutsOf(planning);
  const at = (id: number) => view.figures[id]!.at!;
  const shown = bouts.find(({ own, foes }) => [...own, ...foes].some((id) => id === selected));
  const badge = (id: number, letter: string, fill: string) => (
    <g class="badge" transform={moveTo(at(id))}>
      <rect x="-48" y="-14" width="96" height="50" rx="18" fill={fill} />
      <text y="24">
        {letter} {id}
      </text>
    </g>
  );
  return (
    <g class="plans">
      <path
        class="matchup"
        d={shown?.own.flatMap((id) => shown.foes.map((foe) => through([at(id), at(foe)]))).join("")}
      />
      {bouts.map(({ letter, own, foes }, index) =>
        [...own, ...foes].map((id) => badge(id, letter, colour(index))),
      )}
      {unpaired.map((id) => badge(id, "–", "#777"))}
    </g>
  );
}

export function Bouts({ planning }: { planning: Planning }) {
  const { view, selected } = planning;
  const { bouts, unpaired } = boutsOf(planning);
  const fighter = (id: number) => (
    <button
      key={id}
      class={`small side-${view.figures[id]!.side}`}
      aria-label={`Pair figure ${id}`}
      aria-pressed={id === selected}
      onClick={() => planning.edit(afterFighter(planning, view.figures[id]!)!)}
    >
      {id}
    </button>
  );
  return (
    <ol class="bouts" aria-label="Bouts" aria-busy={!planning.current}>
      {bouts.map(({ letter, own, foes, win, lose }, index) => (
        <li key={letter}>
          <span>
            <b style={{ color: colour(index) }}>{letter}</b>
            {own.map(fighter)}v{foes.map(fighter)}
          </span>
          <small>
            You win {chance(win)}, lose {chance(lose)}
          </small>
        </li>
      ))}
      {unpaired.length > 0 && (
        <li key="unpaired">
          <span>{unpaired.map(fighter)}</span>
          <small>Unpaired</small>
        </li>
      )}
    </ol>
  );
}
