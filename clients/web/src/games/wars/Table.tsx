/** Lays out the battle, with the score and the turn's cards above the field, and the orders below it. */

import { Status } from "gnome-rules-client/api/wars/v1/table";
import type { View } from "gnome-rules-client/api/wars/v1/wars";
import { Gnome } from "../../ui/Gnome";
import { arm, type TableProps } from "../game";
import { Field } from "./Field";
import { Orders } from "./Orders";
import { usePlanning } from "./planner";

export function Table({ snapshot, events, animate, turn, idle }: TableProps) {
  const view = arm(snapshot.view?.game, "wars")!;
  const planning = usePlanning(view, turn);
  return (
    <>
      <div class="felt wars">
        <Roster view={view} names={snapshot.players.map(({ name }) => name)} />
        <Field
          view={view}
          events={events.flatMap(({ game }) => arm(game, "wars") ?? [])}
          animatedSeq={animate ? snapshot.seq : undefined}
          planning={planning}
        />
        <small class="keys">Enter selects a figure, and the arrow keys move it.</small>
      </div>
      {turn && planning ? <Orders view={view} turn={turn} planning={planning} /> : idle}
    </>
  );
}

function Roster({ view, names }: { view: View; names: string[] }) {
  const { units, figures, drawn, scores, options } = view;
  const playing = view.phase?.kind.case !== "finished";
  return (
    <div class="roster">
      <p>
        Turn <b>{view.turn}</b> of {options?.turns} <small>{options?.title}</small>
      </p>
      {names.map((name, side) => (
        <section class="place" aria-label={name}>
          <header>
            <Gnome seat={side} />
            <b class="name">{name}</b>
            <span class="score">
              {scores[side]} <small>pts</small>
            </span>
          </header>
          <ul>
            {units
              .filter((unit) => unit.side === side)
              .map(({ id, name, figures: ids }) => (
                <li
                  class={playing && drawn.at(-1) === id ? "up" : drawn.includes(id) ? "drawn" : ""}
                  title={`Unit ${id}: ${name}`}
                >
                  <span class="name">{name}</span>
                  {ids.filter((each) => figures[each]!.status === Status.STANDING).length}/{ids.length}
                </li>
              ))}
          </ul>
        </section>
      ))}
    </div>
  );
}
