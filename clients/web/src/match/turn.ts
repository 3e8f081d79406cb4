/** Sends a seat's answers, whether the player gives them or the page does. */

import { useEffect, useRef, useState } from "preact/hooks";
import { CallFailed, type Move, type Seat } from "gnome-rules-client";
import type { Snapshot } from "gnome-rules-client/api/v1/match";
import type { Rule } from "gnome-rules-client/api/v1/rules_service";
import { useServer } from "../app/server";
import type { Habit, Turn } from "../games/game";
import { useAction, useElapsed } from "../ui/hooks";
import { automaticDelayMs, noteThinking, type Automation } from "./automatic";

/** A move that is answered sooner than this is never announced as waiting. */
const PATIENCE_MS = 1000;

export type Answering = ReturnType<typeof useAnswering>;

/** `snapshot` is the present, or undefined while the screen is still catching up with it. */
export function useAnswering(
  seat: Seat | undefined,
  snapshot: Snapshot | undefined,
  rules: Rule[],
  automation: Automation,
) {
  const { isReconnecting } = useServer();
  const action = useAction();
  const [answered, setAnswered] = useState(0);
  const [held, setHabit] = useState<Habit | undefined>(undefined);
  const asked = snapshot?.prompt;
  const sentId = useRef(0);
  // The stream can bring the next prompt before the last move's receipt. Input would be dropped until then.
  const isEarly = action.busy && asked?.id !== sentId.current;
  const prompt = seat && asked?.choices.length && asked.id !== answered && !isEarly ? asked : undefined;
  const habit = snapshot && held?.holds(snapshot) ? held : undefined;
  const isSlow = useElapsed(action.busy, PATIENCE_MS);
  const shownAt = useRef(0);
  useEffect(() => {
    action.clear();
    shownAt.current = performance.now();
  }, [prompt?.id]);

  const send = (move: Move) =>
    action.run(async () => {
      sentId.current = prompt!.id;
      await seat!.submit(prompt!, move);
      setAnswered(prompt!.id);
    });
  const isForced = automation.isOn && prompt?.choicesComplete && prompt.choices.length === 1;
  const wanted = prompt?.choices.find(({ text }) => isForced || text === habit?.choice.text);
  // If an automatic answer is refused, the player is asked and shown why.
  const automatic = action.error ? undefined : wanted;
  useEffect(() => {
    if (!automatic || action.busy) return;
    const timer = setTimeout(() => send(automatic), automaticDelayMs(snapshot!, automation));
    return () => clearTimeout(timer);
  }, [prompt?.id, automatic?.text, action.busy]);

  const waiting =
    action.busy && (isSlow || isReconnecting)
      ? "Your move is waiting. It will be sent when the server answers."
      : undefined;
  const turn: Turn | undefined =
    prompt && !automatic
      ? {
          prompt,
          rules,
          waiting,
          refusal: action.error instanceof CallFailed && action.error.overtaken ? undefined : action.error,
          play(move) {
            if (prompt.choices.length > 1) noteThinking(prompt.kind, performance.now() - shownAt.current);
            void send(move);
          },
          adopt: setHabit,
          preview: (move, signal) => seat!.preview(move, { signal }),
        }
      : undefined;
  return { turn, automatic, habit, waiting, isSending: action.busy, dropHabit: () => setHabit(undefined) };
}
