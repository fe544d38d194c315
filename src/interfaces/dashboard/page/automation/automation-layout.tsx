import type { ComponentChildren, JSX } from "preact";
import { Page, Tabs } from "../ui/layout.tsx";
import { QueueCommandButton } from "./queue-command-dialog.tsx";

const TABS: [string, string][] = [
  ["Runners", "/automation"],
  ["Runs", "/automation/runs"],
  ["Commands", "/automation/commands"],
  ["Outbox", "/automation/outbox"],
];

export function AutomationLayout({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <Page
      title="Automation"
      subtitle="The runners that scan on a schedule, the commands queued for them, and the data that they have yet to send"
      actions={<QueueCommandButton />}
    >
      <Tabs tabs={TABS} />
      {children}
    </Page>
  );
}
