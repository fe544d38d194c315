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
      subtitle="What collects, what it was told to do, and what it has yet to deliver"
      actions={<QueueCommandButton />}
    >
      <Tabs tabs={TABS} />
      {children}
    </Page>
  );
}
