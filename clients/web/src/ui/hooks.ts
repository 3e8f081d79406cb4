/** Work that takes time, tied to the life of a component. */

import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

/** Runs `work` whenever `inputs` change, and aborts the run before. Returns what the newest run threw. */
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

/** The last value stays while the next is on its way. */
export function useLoaded<T>(load: (signal: AbortSignal) => Promise<T>, inputs: unknown[]) {
  const [value, setValue] = useState<T | undefined>(undefined);
  const error = useTask(async (signal) => {
    const loaded = await load(signal);
    if (!signal.aborted) setValue(loaded);
  }, inputs);
  return { value, error };
}

/** For what a click starts. A second click is ignored until the first is done. */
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

/** State that falls back to `initial` whenever `key` changes, as a selection does at each new prompt. */
export function useStateFor<T>(key: unknown, initial: T): [T, (value: T) => void] {
  const [held, setHeld] = useState({ key, value: initial });
  return [held.key === key ? held.value : initial, (value) => setHeld({ key, value })];
}

/** A browser allows six streams to a host over all its tabs, so a hidden tab must let go of its own. */
export function useVisible(): boolean {
  const [visible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const follow = () => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", follow);
    return () => document.removeEventListener("visibilitychange", follow);
  }, []);
  return visible;
}

/** Counts up every `ms`, and stands still without. */
export function useTicks(ms: number | undefined): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    if (!ms) return;
    const timer = setInterval(() => setTicks((count) => count + 1), ms);
    return () => clearInterval(timer);
  }, [ms]);
  return ticks;
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Gnome rules`;
    return () => void (document.title = "Gnome rules");
  }, [title]);
}

/** An element's outer size, which its scroll bars do not change. */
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

/** Takes files that are dropped anywhere in the window, which would otherwise leave the page to open them. */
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
