/** What a view shows when it has no data, or cannot vouch for what it has. */
import type { ComponentChildren, JSX } from "preact";
import type { Resource } from "../data/resource.ts";
import { Time, type Tone } from "./marks.tsx";

export function Notice({ tone = "quiet", children }: { tone?: Tone; children: ComponentChildren }): JSX.Element {
  return (
    <div class={`notice tone-${tone}`} role="status">
      {children}
    </div>
  );
}

/** `run` is the command that would put something here. */
export function Empty(props: { title: string; run?: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <strong>{props.title}</strong>
      {props.children && <p class="muted">{props.children}</p>}
      {props.run && <code>{props.run}</code>}
    </div>
  );
}

/** For the edge. */
export function CoreOnly({ what }: { what: string }): JSX.Element {
  return (
    <Empty title={`${what} live only on each machine's core`} run="secops serve">
      This hosted view is a bounded projection. Run this on the machine to see them.
    </Empty>
  );
}

/** Shows its children only with data, and says so when that data is old. */
export function Loaded<T>({
  from,
  children,
}: {
  from: Resource<T>;
  children(data: T): ComponentChildren;
}): JSX.Element {
  const { data, error, loadedAt, reload } = from;
  if (data !== undefined) {
    return (
      <>
        {error && (
          <p class="stale">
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
      <strong>{error.status === 404 ? "Not found" : "Unavailable"}</strong>
      <p class="muted">{error.message}</p>
      {error.isOutage && (
        <button type="button" onClick={reload}>
          Try again
        </button>
      )}
    </div>
  );
}
