/** Well below a watcher's slow poll, so that only a file event can meet it. */
const TIMEOUT_MS = 25_000;

/** Polls until `check` gives something. */
export async function until<T>(check: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = performance.now() + TIMEOUT_MS; performance.now() < deadline; await Bun.sleep(20)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${check}`);
}
