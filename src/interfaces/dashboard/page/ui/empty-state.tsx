/** What a view shows when it has no data, or cannot vouch for what it has. */
import type { ComponentChildren, JSX } from "preact";

/** `run` is the command that would put something here. */
export function EmptyState(props: { title: string; command?: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <strong>{props.title}</strong>
      {props.children && <p class="muted">{props.children}</p>}
      {props.command && <code>{props.command}</code>}
    </div>
  );
}

/** For the edge. */
export function CoreOnly({ noun }: { noun: string }): JSX.Element {
  return (
    <EmptyState title={`${noun} live only on each machine's core`} command="secops serve">
      This hosted view is a bounded projection. Run this on the machine to see them.
    </EmptyState>
  );
}
