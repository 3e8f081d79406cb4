import { arm, type Drawing } from "../game";
import { MonsterArt, PicnicArt, TrapArt } from "./art";
import { MOVE_MS } from "./Board";
import { diceOf } from "./dice";
import { Ground } from "./Ground";
import { Layout } from "./layout";
import { Table } from "./Table";
import "./awakens.css";

export const awakens: Drawing = {
  blurb: "Together, keep hungry monsters away from the hidden town.",
  Table,
  lingerMs: (events) =>
    800 + MOVE_MS * events.filter(({ game }) => arm(game, "awakens")?.kind.case === "monsterMoved").length,
  dice: ({ game }) => (game.case === "awakens" ? diceOf(game.value) : undefined),
  Cover: () => (
    <svg viewBox="-290 -140 580 280" preserveAspectRatio="xMidYMid slice" aria-hidden="true">
      <Ground layout={new Layout(4)} />
      <g transform="translate(-143 -46) scale(1.5)">
        <MonsterArt number={1} />
      </g>
      <g transform="translate(224 73) scale(1.5)">
        <MonsterArt number={2} />
      </g>
      <g transform="translate(143 -46) scale(1.2)">
        <PicnicArt />
      </g>
      <g transform="translate(-224 73) scale(1.2)">
        <TrapArt />
      </g>
    </svg>
  ),
};
