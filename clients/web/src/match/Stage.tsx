/** The table and its side panels, for a live match and a replay alike. */

import type { ComponentChildren } from "preact";
import { DRAWINGS, gameOf } from "../games";
import { ActionBar } from "../games/ActionBar";
import type { TableProps } from "../games/game";
import "./match.css";

export function Stage({ children, ...table }: TableProps & { children: ComponentChildren }) {
  const Table = DRAWINGS[gameOf(table.snapshot)]?.Table ?? TextTable;
  return (
    <div class={`stage ${table.animate ? "animated" : ""}`} data-seq={table.snapshot.seq}>
      <div class="play">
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
