/** Asks the server what terms the form would give a match, without creating one. */

import { useRef, useState } from "preact/hooks";
import type { Client } from "gnome-rules-client";
import { useServer } from "../app/server";
import { useLoaded } from "../ui/hooks";

type Request = Parameters<Client["createMatch"]>[0];

const TYPING_MS = 200;

/** Call `refresh` when the form changes. A form with a mistake keeps its last terms, and Start reports it. */
export function useFormTerms(request: () => Request) {
  const { client } = useServer();
  const [changes, setChanges] = useState(0);
  const newest = useRef(request);
  newest.current = request;
  const { value } = useLoaded(
    async (signal) => {
      await new Promise((resolve) => setTimeout(resolve, changes && TYPING_MS));
      signal.throwIfAborted();
      return client.createMatch({ ...newest.current(), validateOnly: true }, { signal });
    },
    [changes],
  );
  return { terms: value?.terms ?? [], refresh: () => setChanges((count) => count + 1) };
}
