import type { JSX } from "preact";
import type { Advisory } from "../../../../../contracts/mod.ts";
import { Tag } from "../../ui/tags.tsx";

export function formatEpss(epss: number | null): string {
  if (epss === null) return "Unknown";
  return epss < 0.001 ? "< 0.1%" : `${(epss * 100).toFixed(1)}%`;
}

export function AdvisoryTags({ advisory }: { advisory: Advisory }): JSX.Element {
  return (
    <>
      {advisory.malicious && <Tag tone="critical">Malware</Tag>}
      {advisory.kev && <Tag tone="critical">Exploited (KEV)</Tag>}
      {advisory.withdrawn && <Tag>Withdrawn</Tag>}
    </>
  );
}
