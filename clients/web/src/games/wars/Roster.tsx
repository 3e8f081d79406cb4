/** Lists each side's score and commanders, and each commander's units with their strength and their cards. */

import { useEffect, useRef } from "preact/hooks";
import { Status, type Unit } from "gnome-rules-client/api/wars/v1/table";
import type { View } from "gnome-rules-client/api/wars/v1/wars";
import { Gnome } from "../../ui/Gnome";
import { listed } from "../../ui/words";
import { arm } from "../game";

interface Props {
  view: View;
  names: string[];
  onUnit(unit: number): void;
}

export function Roster({ view, names, onUnit }: Props) {
  return (
    <div class="roster">
      {view.scores.map((score, side) => {
        const seats = [...view.sides.keys()].filter((seat) => view.sides[seat] === side);
        return (
          <section class={`side-${side}`} aria-label={listed(seats.map((seat) => names[seat]!))}>
            <h3>
              <span class="name">{view.options!.armies[side]?.name ?? `Side ${side}`}</span>
              <span class="tag">{score} pts</span>
            </h3>
            {seats.map((seat) => (
              <>
                <p class="commander">
                  <Gnome seat={seat} />
                  <b class="name">{names[seat]}</b>
                  {view.conceded.includes(seat) && <small>out of play</small>}
                </p>
                {view.units
                  .filter((unit) => unit.seat === seat)
                  .map((unit) => (
                    <UnitButton view={view} unit={unit} onClick={() => onUnit(unit.id)} />
                  ))}
              </>
            ))}
          </section>
        );
      })}
    </div>
  );
}

function UnitButton({ view, unit, onClick }: { view: View; unit: Unit; onClick(): void }) {
  const { phase, drawn, figures } = view;
  const standing = unit.figures.filter((id) => figures[id]!.status === Status.STANDING).length;
  const up =
    arm(phase?.kind, "deploying")?.unit ?? (phase?.kind.case === "finished" ? undefined : drawn.at(-1));
  const state = unit.id === up ? "up" : drawn.includes(unit.id) ? "drawn" : "";
  const element = useRef<HTMLButtonElement>(null);
  // On a phone each side is a row that scrolls. `scrollIntoView` would move the page as well.
  useEffect(() => {
    if (state !== "up") return;
    const row = element.current!.parentElement!;
    const [own, all] = [element.current!.getBoundingClientRect(), row.getBoundingClientRect()];
    row.scrollLeft += Math.max(0, own.right - all.right) + Math.min(0, own.left - all.left);
  }, [state]);
  return (
    <button
      ref={element}
      class={`bare unit ${state}`}
      title={`Unit ${unit.id}: ${unit.name}`}
      onClick={onClick}
    >
      <small>{unit.id}</small>
      <span class="name">{unit.name}</span>
      {unit.reserve ? <i>reserve</i> : `${standing}/${unit.figures.length}`}
    </button>
  );
}
