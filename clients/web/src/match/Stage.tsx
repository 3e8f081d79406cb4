/** Lays out the table and its side panels, for both a live match and a replay. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { drawingFor, gameIdOf } from "../games";
import type { TableProps } from "../games/game";
import { guarded } from "./guard";
import "./match.css";

interface Props extends TableProps {
  /** While it is true, the table and the action bar take no input. */
  isLocked?: boolean;
  children: ComponentChildren;
}

export function Stage({ children, isLocked = false, ...table }: Props) {
  const { Table } = drawingFor(gameIdOf(table.snapshot));
  const play = useRef<HTMLDivElement>(null);
  // The control that made the last move is gone, so focus moves to where Tab reaches the new controls.
  useLayoutEffect(() => {
    if (table.turn && document.activeElement?.matches("body, :disabled"))
      play.current!.focus({ preventScroll: true });
  }, [table.turn?.prompt.id]);
  return (
    <div class={`stage ${table.animate ? "animated" : ""}`} data-seq={table.snapshot.seq}>
      <div ref={play} class="play" tabindex={-1} {...guarded(isLocked)}>
        <Table {...table} />
      </div>
      <aside>{children}</aside>
    </div>
  );
}
