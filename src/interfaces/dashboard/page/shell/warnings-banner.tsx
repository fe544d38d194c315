import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import { useWarnings } from "../data/warnings.ts";
import { Link } from "../ui/link.tsx";
import { Notice } from "../ui/notice.tsx";
import { Time } from "../ui/time.tsx";

/** Why this machine's findings may be incomplete. */
export function WarningsBanner(): JSX.Element | null {
  const warnings = useWarnings() ?? [];
  const [gravest] = warnings;
  if (!gravest) return null;
  return (
    <Notice tone="medium">
      <strong>Findings may be missing.</strong> {visible(warnings.map(({ message }) => message).join(" "))}{" "}
      <span class="muted">
        Noticed <Time at={gravest.since} />.
      </span>{" "}
      <Link to="/system">See why</Link>
    </Notice>
  );
}
