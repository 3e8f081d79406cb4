/** Turns clicks on the table into a draft command, and fetches the server's preview of that draft. */

import { useEffect, useRef, useState } from "preact/hooks";
import type { Move } from "gnome-rules-client";
import type { Choice } from "gnome-rules-client/api/v1/match";
import type { Orders } from "gnome-rules-client/api/wars/v1/commands";
import type { Figure } from "gnome-rules-client/api/wars/v1/table";
import type { Command, Preview, View } from "gnome-rules-client/api/wars/v1/wars";
import { useStateFor } from "../../ui/hooks";
import type { Point } from "../../ui/pieces";
import { arm, type Turn } from "../game";
import { command, commandOf, firingAt, paired, planOf, quarryOf, replanned, type Mover } from "./draft";

/** Keeps a drag well under a server's rate limit, however near the server is. */
const PREVIEW_EVERY_MS = 40;

interface Intentions {
  /** It is absent until the user clicks or chooses something. Until then the prompt's default is used. */
  draft?: Command;
  /** The menu's entry, if the draft is one. */
  choice?: Choice;
  /** The other choices that fit what was pointed at. */
  narrowed?: Choice[];
  selected?: Mover;
}

export type Planning = NonNullable<ReturnType<typeof usePlanning>>;

export function usePlanning(view: View, turn: Turn | undefined) {
  const [now, set] = useStateFor<Intentions>(turn?.prompt.id, {});
  const choice = now.draft ? now.choice : turn?.prompt.default;
  const draft = now.draft ?? (choice && commandOf(choice));
  const { preview, current, error } = usePreview(turn, draft);
  if (!turn || !draft) return undefined;
  // A unit order is edited as the exact orders that the server expanded it into.
  const orders = arm(draft.kind, "orders") ?? (current ? preview?.orders : undefined);
  const scene = { view, now, draft, orders, choices: turn.prompt.choices };
  return {
    ...now,
    draft,
    choice,
    orders,
    preview,
    current,
    error,
    touched: Boolean(now.draft),
    set,
    select: (mover: Mover | undefined) =>
      set({ ...now, selected: mover === now.selected ? undefined : mover }),
    send: () => turn.play(choice ?? move(draft)),
    atFigure: (figure: Figure) => set(afterFigure(scene, figure)),
    atGround: (point: Point) => set(afterGround(scene, point)),
    replan: (mover: Mover, change: Parameters<typeof replanned>[2]) =>
      set({ draft: replanned(orders, mover, change), selected: mover }),
  };
}

interface Scene {
  view: View;
  now: Intentions;
  draft: Command;
  orders?: Orders;
  choices: Choice[];
}

function afterFigure({ view, now, draft, orders, choices }: Scene, { id, unit, side }: Figure): Intentions {
  const phase = view.phase!.kind;
  const { selected } = now;
  const toggled = { ...now, selected: selected === id ? undefined : id };
  if (phase.case === "treating") return { draft: command({ case: "treat", value: { patient: id } }) };
  if (phase.case === "pairing") {
    if (typeof selected !== "number" || view.figures[selected]!.side === side) return toggled;
    return {
      draft: paired((now.choice ? undefined : arm(now.draft?.kind, "pair"))?.bouts ?? [], selected, id),
    };
  }
  if (side === view.viewer) return unit === arm(phase, "ordering")?.unit ? toggled : now;
  if (typeof selected === "number") {
    const { path, target } = planOf(orders, selected);
    const change = { target: target === id ? undefined : id, late: path.length > 0 };
    return { draft: replanned(orders, selected, change), selected };
  }
  const narrowed = choices.filter((each) => quarryOf(each) === unit);
  const withFire = firingAt(draft, unit);
  if (withFire) return { draft: withFire, narrowed };
  if (narrowed[0]) return { draft: commandOf(narrowed[0]), choice: narrowed[0], narrowed };
  // The menu holds only the likeliest orders. The preview says what is wrong with this one, if anything is.
  return phase.case === "ordering" ? { draft: command({ case: "fire", value: { target: unit } }) } : now;
}

function afterGround({ view, now, draft, orders }: Scene, point: Point): Intentions {
  const { selected } = now;
  const treatment = arm(draft.kind, "treat");
  if (treatment) {
    return {
      draft: command({
        case: "treat",
        value: { patient: treatment.patient, path: [...treatment.path, point] },
      }),
    };
  }
  if (view.phase?.kind.case !== "ordering") return now;
  if (selected !== undefined) {
    return {
      draft: replanned(orders, selected, { path: [...planOf(orders, selected).path, point] }),
      selected,
    };
  }
  if (draft.kind.case === "shell") return { draft: command({ case: "shell", value: { at: point } }) };
  return {
    draft: command({ case: "advance", value: { to: point, fireAt: arm(draft.kind, "advance")?.fireAt } }),
  };
}

function move(value: Command): Move {
  return { game: { case: "wars", value } };
}

/** Makes one call at a time, always for the newest draft, so that a drag cannot flood the server. */
function usePreview(turn: Turn | undefined, draft: Command | undefined) {
  const [last, setLast] = useState<{ prompt?: number; draft?: Command; preview?: Preview; error?: unknown }>(
    {},
  );
  const asking = useRef<AbortController | undefined>(undefined);
  const prompt = turn?.prompt.id;
  useEffect(() => () => asking.current?.abort(), []);
  useEffect(() => {
    if (!turn || !draft || asking.current || last.draft === draft) return;
    asking.current = new AbortController();
    const rested = new Promise((done) => setTimeout(done, PREVIEW_EVERY_MS));
    void turn
      .preview(move(draft), asking.current.signal)
      .then(
        ({ game }) => ({ preview: arm(game, "wars") }),
        (error: unknown) => ({ error }),
      )
      .then(async (answer) => {
        await rested;
        asking.current = undefined;
        setLast({ prompt, draft, ...answer });
      });
  }, [draft, last]);
  return { ...(last.prompt === prompt && last), current: last.draft === draft };
}
