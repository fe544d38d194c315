import { useEffect, useState } from "preact/hooks";
import { type RequestError, read, writes } from "./request.ts";

const REFRESH_MS = 10_000;
const KEPT = 100;

/** With both `data` and `error`, the data is the last that could be read. With neither, it is loading. */
export interface Resource<T> {
  data?: T;
  loadedAt?: number;
  error?: RequestError;
  reload(): void;
}

type Reading = Omit<Resource<unknown>, "reload">;

/** So that Back shows a view at once, and an outage still shows what was last seen. */
const lastGood = new Map<string, Reading>();

export function forgetResources(): void {
  lastGood.clear();
}

function keep(path: string, data: unknown): Reading {
  const reading = { data, loadedAt: Date.now() };
  lastGood.delete(path);
  lastGood.set(path, reading);
  for (const oldest of [...lastGood.keys()].slice(0, -KEPT)) lastGood.delete(oldest);
  return reading;
}

/** Reads a path under `/api/v1`, again after each write, and now and then while the page is in view. */
export function useResource<T>(path: string | undefined, { refreshMs = REFRESH_MS } = {}): Resource<T> {
  const [latest, setLatest] = useState<Reading & { path?: string }>({});
  const [reloads, setReloads] = useState(0);
  const written = writes.use();
  useEffect(() => {
    if (path === undefined) return undefined;
    let isWanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const later = (): void => {
      timer = setTimeout(() => (document.hidden ? later() : load()), refreshMs);
    };
    const load = async (): Promise<void> => {
      const reading = await read(path).then(
        (data) => keep(path, data),
        (error: RequestError): Reading => ({ ...(error.status !== 404 && lastGood.get(path)), error }),
      );
      if (!isWanted) return;
      setLatest({ ...reading, path });
      later();
    };
    load();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [path, reloads, written, refreshMs]);
  const reading = latest.path === path ? latest : lastGood.get(path ?? "");
  return { ...reading, reload: () => setReloads(reloads + 1) } as Resource<T>;
}
