/** Keeps each prompt's drafts in the browser, so that an edit can be undone and a reload loses nothing. */

import { fromJson, toJson, type JsonValue } from "@bufbuild/protobuf";
import { useMemo } from "preact/hooks";
import { CommandSchema, type Command } from "gnome-rules-client/api/wars/v1/wars";
import { storage } from "../../app/storage";
import { useStateFor } from "../../ui/hooks";

const KEY = "gnomes/drafts";
const [MAX_PROMPTS, MAX_DRAFTS] = [10, 40];

/** Each prompt's hash with its drafts. The newest comes last in both lists. */
type Saved = [prompt: string, drafts: JsonValue[]][];

/** `prompt` is the prompt's hash, which no other prompt of any match has. */
export function useHistory(prompt: string | undefined) {
  const restored = useMemo(() => (prompt ? restore(prompt) : []), [prompt]);
  const [drafts, setDrafts] = useStateFor(prompt, restored);
  const keep = (kept: Command[]) => (setDrafts(kept), save(prompt!, kept));
  return {
    newest: drafts.at(-1),
    push: (draft: Command) => keep([...drafts, draft].slice(-MAX_DRAFTS)),
    /** Replaces the newest draft, so that a whole drag is undone at once. */
    amend: (draft: Command) => keep([...drafts.slice(0, -1), draft]),
    undo: () => keep(drafts.slice(0, -1)),
  };
}

function restore(prompt: string): Command[] {
  const drafts = saved().find(([hash]) => hash === prompt)?.[1] ?? [];
  return drafts.map((draft) => fromJson(CommandSchema, draft));
}

function save(prompt: string, drafts: Command[]): void {
  const others = saved().filter(([hash]) => hash !== prompt);
  const own = drafts.map((draft) => toJson(CommandSchema, draft));
  storage.setItem(KEY, JSON.stringify([...others, [prompt, own]].slice(-MAX_PROMPTS)));
}

function saved(): Saved {
  return JSON.parse(storage.getItem(KEY) ?? "[]");
}
