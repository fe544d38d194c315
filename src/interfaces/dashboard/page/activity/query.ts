/** The activity filters. They have the same names in the page's URL and in the API. */
import { type Query, useQuery, withQuery } from "../data/url.ts";
import { useDebounced } from "../data/use-debounced.ts";

export const FILTER_PARAMS = "text host path tool runtime project session outcome guard since until".split(" ");
export const PAGE_SIZE = 50;

export function useFilters(): Record<string, string> {
  const [query] = useQuery();
  return Object.fromEntries(FILTER_PARAMS.flatMap((name) => (query[name] ? [[name, query[name]]] : [])));
}

/** The API path of the page of results that the URL asks for. */
export function usePagePath(path: string, more: Query = {}): string {
  const [{ cursor }] = useQuery();
  return useDebounced(withQuery(path, { ...useFilters(), ...more, limit: PAGE_SIZE, cursor }));
}

export function callsUrl(filters: Query): string {
  return withQuery("/activity", filters);
}
