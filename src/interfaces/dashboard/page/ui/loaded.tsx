import type { ComponentChildren, JSX } from "preact";
import type { Resource } from "../data/use-resource.ts";
import { Time } from "./time.tsx";

const ERROR_TITLES: Record<number, string> = { 404: "Not found", 422: "Invalid filter or address" };

/** Renders its children once the data has loaded, or else a loading or error state. Warns when the data is stale. */
export function Loaded<T>({
  resource,
  children,
}: {
  resource: Resource<T>;
  children(data: T): ComponentChildren;
}): JSX.Element {
  const { data, error, loadedAt, reload } = resource;
  if (data !== undefined) {
    return (
      <>
        {error && (
          <p class="stale-warning">
            Degraded: showing data from <Time at={loadedAt} exact />
          </p>
        )}
        {children(data)}
      </>
    );
  }
  if (!error) return <div class="loading" role="status" aria-busy="true" aria-label="Loading" />;
  return (
    <div class="empty" role="alert">
      <strong>{ERROR_TITLES[error.status] ?? "Unavailable"}</strong>
      <p class="muted">{error.message}</p>
      {error.isOutage && (
        <button type="button" onClick={reload}>
          Try again
        </button>
      )}
    </div>
  );
}
