/** Hooks that tie asynchronous work and browser events to the life of a component. */

import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

/** Runs `work` whenever `inputs` change, and aborts the previous run. Returns what the newest run threw. */
export function useTask(work: (signal: AbortSignal) => Promise<void>, inputs: unknown[]): unknown {
  const [error, setError] = useState<unknown>(undefined);
  useEffect(() => {
    const stop = new AbortController();
    setError(undefined);
    work(stop.signal).catch((thrown: unknown) => stop.signal.aborted || setError(thrown));
    return () => stop.abort();
  }, inputs);
  return error;
}

/** Loads a value whenever `inputs` change. The previous value stays until the next has loaded. */
export function useLoaded<T>(load: (signal: AbortSignal) => Promise<T>, inputs: unknown[]) {
  const [value, setValue] = useState<T | undefined>(undefined);
  const error = useTask(async (signal) => {
    const loaded = await load(signal);
    if (!signal.aborted) setValue(loaded);
  }, inputs);
  return { value, error };
}

/** Runs the work that a click starts. A second click is ignored until that work is done. */
export function useAction() {
  const [state, setState] = useState<{ busy: boolean; error?: unknown }>({ busy: false });
  const running = useRef(false);
  const run = async (work: () => Promise<unknown>) => {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error });
    } finally {
      running.current = false;
    }
  };
  return { ...state, run, clear: () => setState(({ busy }) => ({ busy })) };
}

/** Keeps state that resets to `initial` whenever `key` changes, as a selection does at each new prompt. */
export function useStateFor<T>(key: unknown, initial: T): [T, (value: T) => void] {
  const [held, setHeld] = useState({ key, value: initial });
  return [held.key === key ? held.value : initial, (value) => setHeld({ key, value })];
}

/** A browser allows six streams to a host over all its tabs, so a hidden tab must close its own. */
export function useVisible(): boolean {
  const [visible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const follow = () => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", follow);
    return () => document.removeEventListener("visibilitychange", follow);
  }, []);
  return visible;
}

/** Returns a count that goes up every `ms`. It stops while `ms` is undefined. */
export function useTicks(ms: number | undefined): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    if (!ms) return;
    const timer = setInterval(() => setTicks((count) => count + 1), ms);
    return () => clearInterval(timer);
  }, [ms]);
  return ticks;
}

/** Returns true once `key` has stayed the same for `ms`. It is always false while `key` is falsy. */
export function useElapsed(key: unknown, ms: number): boolean {
  const run = useMemo(() => ({}), [key]);
  const [ended, setEnded] = useState<object | undefined>(undefined);
  useLayoutEffect(() => {
    if (!key) return;
    const timer = setTimeout(() => setEnded(run), ms);
    return () => clearTimeout(timer);
  }, [run]);
  return ended === run;
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = title ? `${title} · Gnome rules` : "Gnome rules";
    return () => void (document.title = "Gnome rules");
  }, [title]);
}

/** Returns an element's outer size, which its scroll bars do not change. */
export function useSize(element: RefObject<HTMLElement | null>) {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const box = element.current!;
    const measure = () => setSize({ width: box.offsetWidth - 1, height: box.offsetHeight - 1 });
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(box, { box: "border-box" });
    return () => observer.disconnect();
  }, []);
  return size;
}

/** Takes files dropped anywhere in the window. Otherwise the browser would leave the page to open them. */
export function useDrop(take: (files: File[]) => void): void {
  useLayoutEffect(() => {
    const stop = new AbortController();
    const listen = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop") take([...event.dataTransfer.files]);
    };
    addEventListener("dragover", listen, { signal: stop.signal });
    addEventListener("drop", listen, { signal: stop.signal });
    return () => stop.abort();
  }, [take]);
}
