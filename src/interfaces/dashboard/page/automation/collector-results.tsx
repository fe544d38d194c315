import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Run } from "../../../../contracts/mod.ts";
import { formatNumber, humanize } from "../ui/format.ts";
import { sourceDisplayName } from "../ui/source-display-name.ts";
import { StateTag } from "../ui/tags.tsx";

/** Omits zero counts, and puts new findings first. */
function formatCounts({ new_findings, ...rest }: Record<string, number>): string {
  const parts = Object.entries({ new_findings, ...rest }).flatMap(([name, total]) => {
    if (!total) return [];
    const noun = humanize(name).toLowerCase();
    return `${formatNumber(total)} ${total === 1 ? noun.replace(/ies$/, "y").replace(/s$/, "") : noun}`;
  });
  return parts.join(", ") || "nothing new";
}

/** What each collector of one run did. */
export function CollectorResults({ collectors }: { collectors: Run["collectors"] }): JSX.Element {
  return (
    <ul class="collectors">
      {collectors.map(({ name, state, reason, counts = {}, message }) => (
        <li key={name}>
          <strong>{sourceDisplayName(name)}</strong>
          {state !== "succeeded" && <StateTag state={state} />}
          <span class="muted">
            {reason && !message ? humanize(reason) : state !== "failed" && formatCounts(counts)}
          </span>
          {message && <p>{visible(message)}</p>}
        </li>
      ))}
    </ul>
  );
}
