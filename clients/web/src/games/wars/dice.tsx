/** Draws the rolls that would mislead as plain dice. */

import type { Event } from "gnome-rules-client/api/v1/game";
import { Dice } from "../../ui/Dice";

export function dice({ game }: Event) {
  const kind = game.case === "wars" ? game.value.kind : undefined;
  if (kind?.case === "hideTested") return <Dice roll={kind.value.roll!} under />;
  if (kind?.case !== "shellFired") return undefined;
  // The spinner is no die, and the sentence gives its direction.
  return [kind.value.roll, kind.value.drift].map((roll) => roll && <Dice roll={roll} />);
}
