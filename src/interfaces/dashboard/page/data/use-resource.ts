import { useEffect, useState } from "preact/hooks";
import { apiGet, type RequestError, refreshCount } from "./api.ts";
import { useIsEdge } from "./session.ts";

/** Each request to the edge counts against a daily quota, and its machines report only every few minutes. */
const REFRESH_MS = { core: 10_000, edge: 60_000 };
const MAX_CACHED = 100;

/** If both `data` and `error` are set, `data` is from the last successful load. If neither is, it is loading. */
export interface Resource<T> {
  data?: T;
  loadedAt?: number;
  error?: RequestError;
  reload(): void;
}

type LoadResult = Omit<Resource<unknown>, "reload">;

/** The last successful response for each path, so that Back is instant and an outage still shows data. */
const cache = new Map<string, LoadResult>();

export function clearResourceCache(): void {
  cache.clear();
}

function cacheResult(path: string, data: unknown): LoadResult {
  const result = { data, loadedAt: Date.now() };
  cache.delete(path);
  cache.set(path, result);
  for (const oldest of [...cache.keys()].slice(0, -MAX_CACHED)) cache.delete(oldest);
  return result;
}

/** Loads a path under `/api/v1`, and reloads it after each write and periodically while the tab is visible. */
export function useResource<T>(path: string | undefined, options: { refreshMs?: number } = {}): Resource<T> {
  const refreshMs = Math.max(options.refreshMs ?? 0, REFRESH_MS[useIsEdge() ? "edge" : "core"]);
  const [latest, setLatest] = useState<LoadResult & { path?: string }>({});
  const [reloads, setReloads] = useState(0);
  const refreshes = refreshCount.use();
  useEffect(() => {
    if (path === undefined) return undefined;
    let isCurrent = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const refresh = (): void => {
      if (document.hidden) document.addEventListener("visibilitychange", refresh, { once: true });
      else load();
    };
    const load = async (): Promise<void> => {
      const result = await apiGet(path).then(
        (data) => cacheResult(path, data),
        (error: RequestError): LoadResult => ({ ...(error.status !== 404 && cache.get(path)), error }),
      );
      if (!isCurrent) return;
      setLatest({ ...result, path });
      timer = setTimeout(refresh, refreshMs);
    };
    load();
    return () => {
      isCurrent = false;
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", refresh);
    };
  }, [path, reloads, refreshes, refreshMs]);
  const result = latest.path === path ? latest : cache.get(path ?? "");
  return { ...result, reload: () => setReloads(reloads + 1) } as Resource<T>;
}
