import type { JSX } from "preact";

export function ShortcutHints({ hints }: { hints: Record<string, string> }): JSX.Element {
  return (
    <p class="shortcut-hints muted">
      {Object.entries({ ...hints, "o t p c": "status", "0 1 2 3 4": "disposition", z: "undo" }).map(
        ([keys, action]) => (
          <span key={keys}>
            {keys.split(" ").map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
            {action}
          </span>
        ),
      )}
    </p>
  );
}
