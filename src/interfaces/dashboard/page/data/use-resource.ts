import { useEffect, useState } from "preact/hooks";
import { apiGet, type RequestError, refreshCount } from "./api.ts";

const REFRESH_MS = 10_000;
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
export function useResource<T>(path: string | undefined, { refreshMs = REFRESH_MS } = {}): Resource<T> {
  const [latest, setLatest] = useState<LoadResult & { path?: string }>({});
  const [reloads, setReloads] = useState(0);
  const refreshes = refreshCount.use();
  useEffect(() => {
    if (path === undefined) return undefined;
    let isCurrent = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const scheduleRefresh = (): void => {
      timer = setTimeout(() => (document.hidden ? scheduleRefresh() : load()), refreshMs);
    };
    const load = async (): Promise<void> => {
      const result = await apiGet(path).then(
        (data) => cacheResult(path, data),
        (error: RequestError): LoadResult => ({ ...(error.status !== 404 && cache.get(path)), error }),
      );
      if (!isCurrent) return;
      setLatest({ ...result, path });
      scheduleRefresh();
    };
    load();
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [path, reloads, refreshes, refreshMs]);
  const result = latest.path === path ? latest : cache.get(path ?? "");
  return { ...result, reload: () => setReloads(reloads + 1) } as Resource<T>;
}
