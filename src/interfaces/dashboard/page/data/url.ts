/** The dashboard keeps its state in the URL, so that every page can be linked to and Back works. */
import { signal } from "./signal.ts";

export type Query = Record<string, string | number | undefined | null>;

export const currentUrl = signal(new URL(location.href));

addEventListener("popstate", () => currentUrl.set(new URL(location.href)));

export function navigate(to: string, { replace = false } = {}): void {
  const url = new URL(to, location.href);
  if (url.href === location.href) return;
  const isAnotherPage = url.pathname !== location.pathname;
  history[replace ? "replaceState" : "pushState"](null, "", url);
  currentUrl.set(url);
  if (isAnotherPage) scrollTo(0, 0);
}

/** Adds a query string to `path`, omitting empty values. */
export function withQuery(path: string, query: Query): string {
  const entries = Object.entries(query).flatMap(([name, value]) => (value || value === 0 ? [[name, `${value}`]] : []));
  return entries.length > 0 ? `${path}?${new URLSearchParams(entries)}` : path;
}

/**
 * The URL's query parameters, and a function that changes some of them. Pass `replace` for typed input, or every
 * letter becomes an entry in the browser's history.
 */
export function useQuery(): [Record<string, string>, (changes: Query, options?: { replace?: boolean }) => void] {
  const query = Object.fromEntries(currentUrl.use().searchParams);
  return [query, (changes, options) => navigate(withQuery(location.pathname, { ...query, ...changes }), options)];
}
