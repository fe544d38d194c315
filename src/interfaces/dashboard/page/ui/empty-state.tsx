/** What a page shows when it has no data. */
import type { ComponentChildren, JSX } from "preact";

/** `command` is the shell command that would produce some data. */
export function EmptyState(props: { title: string; command?: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <strong>{props.title}</strong>
      {props.children && <p class="muted">{props.children}</p>}
      {props.command && <code>{props.command}</code>}
    </div>
  );
}

/** Shown on the edge in place of data that only a core has. */
export function CoreOnly({ noun }: { noun: string }): JSX.Element {
  return (
    <EmptyState title={`${noun} are not available in the hosted view`} command="secops serve">
      They stay on each machine. To see them, run this command there and open its dashboard.
    </EmptyState>
  );
}
