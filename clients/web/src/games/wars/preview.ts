/** Asks the server to measure a draft. */

import { useEffect, useRef, useState } from "preact/hooks";
import type { Command, Preview } from "gnome-rules-client/api/wars/v1/wars";
import { arm, type Turn } from "../game";
import { move } from "./draft";

/** Keeps a drag well under a server's rate limit, however near the server is. */
const PREVIEW_EVERY_MS = 40;

/** Makes one call at a time, always for the newest draft, so that a drag cannot flood the server. */
export function usePreview(turn: Turn | undefined, draft: Command | undefined) {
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
