import type { ComponentChildren, JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Acknowledged, RunnerStatus } from "../../../../contracts/mod.ts";
import { describeMachineNotices } from "../../../../fleet/control/machine-notices.ts";
import { Notice } from "../ui/notice.tsx";
import type { Tone } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";

/** A notice that loses its tone once it is acknowledged, and then says by whom and why. */
export function AcknowledgeableNotice(props: {
  tone: Tone;
  acknowledged: Acknowledged | undefined;
  children: ComponentChildren;
}): JSX.Element {
  const { tone, acknowledged, children } = props;
  return (
    <Notice tone={acknowledged ? "neutral" : tone}>
      {children}
      {acknowledged && (
        <div class="muted">
          Acknowledged by {visible(acknowledged.by)}, <Time at={acknowledged.at} />: {visible(acknowledged.reason)}
        </div>
      )}
    </Notice>
  );
}

/** Says that a machine was reinstalled, shares its name, or sent another machine's records. */
export function MachineNotices({ runner }: { runner: RunnerStatus | undefined }): JSX.Element {
  return (
    <>
      {describeMachineNotices(runner ?? {}).map(({ clause, acknowledged }) => (
        <AcknowledgeableNotice key={clause} tone="medium" acknowledged={acknowledged}>
          {visible(clause.charAt(0).toUpperCase() + clause.slice(1))}.
        </AcknowledgeableNotice>
      ))}
    </>
  );
}
