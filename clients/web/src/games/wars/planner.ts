/** Holds the draft of the viewer's answer, with its history, its preview and what is selected. */

import { equals } from "@bufbuild/protobuf";
import { CommandSchema, type Command, type View } from "gnome-rules-client/api/wars/v1/wars";
import { useStateFor } from "../../ui/hooks";
import { arm, type Turn } from "../game";
import { commandOf, move, type Mover } from "./draft";
import { useHistory } from "./history";
import { usePreview } from "./preview";

/** What a gesture leads to. Whatever it leaves out of `selected` and `quarry` is cleared. */
export interface Edit {
  /** Without one, the draft stays as it is. */
  draft?: Command;
  selected?: Mover;
  /** The enemy unit that was pointed at. The other choices against it are offered beside the draft. */
  quarry?: number;
}

export type Planning = NonNullable<ReturnType<typeof usePlanning>>;

export function usePlanning(view: View, turn: Turn | undefined) {
  const history = useHistory(turn?.prompt.hash);
  const [focus, setFocus] = useStateFor<Edit & { dismissed?: unknown }>(turn?.prompt.hash, {});
  const offered = turn?.prompt.choices.map(commandOf) ?? [];
  // Whoever has rolled for a charge means to make it, wherever the menu lists it.
  const suggested = offered.find(({ kind }) => kind.case === "charge") ?? offered[0];
  const draft = history.newest ?? suggested;
  const { preview, current, error } = usePreview(turn, draft);
  if (!turn || !draft || !suggested) return undefined;
  const { choices } = turn.prompt;
  const isDraft = (command: Command) => equals(CommandSchema, command, draft);
  const choice = choices.find((each) => isDraft(commandOf(each)));
  // A refusal is about the move that was sent, so any change to the draft dismisses it.
  const refocus = ({ selected, quarry }: Edit) => setFocus({ selected, quarry, dismissed: turn.refusal });
  return {
    view,
    choices,
    draft,
    /** The menu's entry, if the draft is one. */
    choice,
    /** Absent while the draft is the suggested one. */
    startOver: isDraft(suggested) ? undefined : () => (history.push(suggested), refocus({})),
    undo: history.newest && (() => (history.undo(), refocus({ selected: focus.selected }))),
    selected: focus.selected,
    quarry: focus.quarry,
    preview,
    /** Whether the preview is of this draft, and not of an earlier one. */
    current,
    /** A unit order is edited as the exact orders that the server expanded it into. */
    orders: arm(draft.kind, "orders") ?? (current ? preview?.orders : undefined),
    placement: arm(draft.kind, "place") ?? preview?.placement,
    objection: error ?? preview?.refusals[0] ?? (turn.refusal === focus.dismissed ? undefined : turn.refusal),
    edit(edit: Edit) {
      if (edit.draft && !isDraft(edit.draft)) history.push(edit.draft);
      refocus(edit);
    },
    amend: history.amend,
    send: () => turn.play(choice ?? move(draft)),
  };
}
