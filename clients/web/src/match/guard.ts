/** Keeps input that was meant for one prompt from answering the next, in every game. */

import { setting } from "../app/storage";
import { useElapsed } from "../ui/hooks";

/** The second click of a double click comes up to 500 ms after the first. */
export const SETTLE_MS = 600;

/** Returns true for a moment after `question` changes to one that is not undefined. */
export function useSettling(question: unknown): boolean {
  const isGuarded = setting("click-guard").get() !== "off";
  return !useElapsed(isGuarded && question, SETTLE_MS) && isGuarded && Boolean(question);
}

/** Returns the props of an element whose controls get no input while it is locked. Tab and scrolling work. */
export function guarded(isLocked: boolean) {
  const swallow = (event: Event) => (event.stopPropagation(), event.preventDefault());
  return {
    "aria-disabled": isLocked,
    onClickCapture: (event: Event) => isLocked && swallow(event),
    onPointerDownCapture: (event: Event) => isLocked && swallow(event),
    onKeyDownCapture(event: KeyboardEvent) {
      // A key that is held down would otherwise answer one prompt after another.
      const presses = event.key === "Enter" || event.key === " ";
      if (presses ? isLocked || event.repeat : isLocked && event.key.startsWith("Arrow")) swallow(event);
    },
  };
}
