/** Routes are kept entirely in the URL's fragment, so no server or proxy ever sees an invite. */

import { useEffect, useState } from "preact/hooks";

export interface Route {
  path: string[];
  params: URLSearchParams;
  /** Counts navigations, so that a page can start afresh even at an address that it rewrote itself. */
  visit: number;
}

type Params = Record<string, string | number | undefined>;

export function link(path: string[], params: Params = {}): string {
  const given = Object.entries(params).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, String(value)]],
  );
  return `#/${path.map(encodeURIComponent).join("/")}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

export function absolute(fragment: string): string {
  return new URL(fragment, location.href).href;
}

export function wholeParam(params: URLSearchParams, key: string): number | undefined {
  const text = params.get(key) ?? "";
  return /^\d{1,9}$/.test(text) ? Number(text) : undefined;
}

export function useRoute(): Route {
  const [route, setRoute] = useState(() => read(0));
  useEffect(() => {
    const follow = () => setRoute(({ visit }) => read(visit + 1));
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}

function read(visit: number): Route {
  const [path = "", query = ""] = location.hash.slice(1).split("?");
  return { path: path.split("/").filter(Boolean).map(decoded), params: new URLSearchParams(query), visit };
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part).trim();
  } catch {
    return part;
  }
}
