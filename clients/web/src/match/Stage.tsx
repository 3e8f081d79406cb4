/** The table and its side panels, for a live match and a replay alike. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { DRAWINGS, gameOf } from "../games";
import { ActionBar } from "../games/ActionBar";
import type { TableProps } from "../games/game";
import "./match.css";

export function Stage({ children, ...table }: TableProps & { children: ComponentChildren }) {
  const Table = DRAWINGS[gameOf(table.snapshot)]?.Table ?? TextTable;
  const play = useRef<HTMLDivElement>(null);
  // The control that made the last move is gone. From here, Tab reaches the new prompt's controls in order.
  useLayoutEffect(() => {
    if (table.turn && document.activeElement?.matches("body, :disabled"))
      play.current!.focus({ preventScroll: true });
  }, [table.turn?.prompt.id]);
  return (
    <div class={`stage ${table.animate ? "animated" : ""}`} data-seq={table.snapshot.seq}>
      <div ref={play} class="play" tabindex={-1}>
        <Table {...table} />
      </div>
      <aside>{children}</aside>
    </div>
  );
}

function TextTable({ snapshot, turn, idle }: TableProps) {
  return (
    <>
      <pre class="felt">{snapshot.text}</pre>
      {turn ? <ActionBar turn={turn} hint="Choose from All moves." /> : idle}
    </>
  );
}
