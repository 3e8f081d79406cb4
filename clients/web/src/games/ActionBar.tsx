import type { ComponentChildren } from "preact";
import { Problem } from "../ui/Problem";
import type { Turn } from "./game";

interface Props {
  turn: Turn;
  hint: string;
  /** What the selected card does. */
  help?: string;
  children?: ComponentChildren;
}

/** The bar under the table shows what the viewer is asked, the buttons that answer it, and any refusal. */
export function ActionBar({ turn, hint, help, children }: Props) {
  return (
    <section class="panel actions mine" aria-label="Your move" data-prompt={turn.prompt.id}>
      {/* The key gives each prompt its own buttons, so a press that began on an old one cannot end on a new. */}
      <div class="row" key={turn.prompt.id}>
        <b class="hint" role="status">
          {turn.waiting ?? hint}
          {help && !turn.waiting && <small>{help}</small>}
        </b>
        {children}
      </div>
      <Problem error={turn.refusal} rules={turn.rules} />
    </section>
  );
}
