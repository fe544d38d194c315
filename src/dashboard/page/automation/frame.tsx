import type { ComponentChildren, JSX } from "preact";
import { Page, Tabs } from "../ui/layout.tsx";

const TABS: [string, string][] = [
  ["Runners", "/automation"],
  ["Runs", "/automation/runs"],
  ["Commands", "/automation/commands"],
  ["Outbox", "/automation/outbox"],
];

export function Automation(props: { actions?: ComponentChildren; children: ComponentChildren }): JSX.Element {
  return (
    <Page
      title="Automation"
      about="What collects, what it was told to do, and what it has yet to deliver"
      actions={props.actions}
    >
      <Tabs tabs={TABS} />
      {props.children}
    </Page>
  );
}
