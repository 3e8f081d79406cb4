import type { ComponentChildren } from "preact";
import { Problem } from "../ui/Problem";
import type { Turn } from "./game";

/** The bar under the table shows what the viewer is asked, the buttons that answer it, and any refusal. */
export function ActionBar(props: { turn: Turn; hint: string; children?: ComponentChildren }) {
  return (
    <section class="panel actions mine" aria-label="Your move" data-prompt={props.turn.prompt.id}>
      <div class="row">
        <b class="hint" role="status">
          {props.hint}
        </b>
        {props.children}
      </div>
      <Problem error={props.turn.refusal} rules={props.turn.rules} />
    </section>
  );
}
