import type { JSX } from "preact";
import type { RunnerStatus } from "../../../../contracts/mod.ts";
import { describeGuardOutages } from "../../../../fleet/control/guard-outages.ts";
import { Notice } from "../ui/notice.tsx";

export function GuardOutageNotice({ runner }: { runner: RunnerStatus | undefined }): JSX.Element | null {
  const outages = describeGuardOutages(runner?.guards);
  if (outages.length === 0) return null;
  return (
    <Notice tone="critical">
      This machine reports that {outages.join("; ")}. Run <code>secops guard status</code> on it.
    </Notice>
  );
}
