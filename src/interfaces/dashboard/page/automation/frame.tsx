import type { ComponentChildren, JSX } from "preact";
import { Page, Tabs } from "../ui/layout.tsx";
import { QueueCommand } from "./queue.tsx";

const TABS: [string, string][] = [
  ["Runners", "/automation"],
  ["Runs", "/automation/runs"],
  ["Commands", "/automation/commands"],
  ["Outbox", "/automation/outbox"],
];

export function Automation({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <Page
      title="Automation"
      about="What collects, what it was told to do, and what it has yet to deliver"
      actions={<QueueCommand />}
    >
      <Tabs tabs={TABS} />
      {children}
    </Page>
  );
}
