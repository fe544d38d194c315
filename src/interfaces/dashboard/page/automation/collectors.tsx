import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Run } from "../../../../contracts/mod.ts";
import { State, words } from "../ui/marks.tsx";
import { sourceName } from "./source-name.ts";

/** Leaves out the zeros, and puts what matters most first. */
function countsInWords({ new_findings, ...rest }: Record<string, number>): string {
  const told = Object.entries({ new_findings, ...rest }).flatMap(([name, total]) => {
    if (!total) return [];
    const noun = words(name).toLowerCase();
    return `${total.toLocaleString("en")} ${total === 1 ? noun.replace(/ies$/, "y").replace(/s$/, "") : noun}`;
  });
  return told.join(", ") || "nothing new";
}

/** What each collector of one run did. */
export function Collectors({ of }: { of: Run["collectors"] }): JSX.Element {
  return (
    <ul class="collectors">
      {of.map(({ name, state, reason, counts = {}, message }) => (
        <li key={name}>
          <strong>{sourceName(name)}</strong>
          {state !== "succeeded" && <State of={state} />}
          <span class="muted">{reason && !message ? words(reason) : state !== "failed" && countsInWords(counts)}</span>
          {message && <p>{visible(message)}</p>}
        </li>
      ))}
    </ul>
  );
}
