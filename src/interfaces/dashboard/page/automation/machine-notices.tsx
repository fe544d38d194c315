import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { RunnerStatus } from "../../../../contracts/mod.ts";
import { describeMachineNotices } from "../../../../fleet/control/machine-notices.ts";
import { Notice } from "../ui/notice.tsx";

/** Says that a machine was reinstalled, shares its name, or sent another machine's records. */
export function MachineNotices({ runner }: { runner: RunnerStatus | undefined }): JSX.Element {
  return (
    <>
      {describeMachineNotices(runner ?? {}).map((clause) => (
        <Notice key={clause} tone="medium">
          {visible(clause.charAt(0).toUpperCase() + clause.slice(1))}.
        </Notice>
      ))}
    </>
  );
}
