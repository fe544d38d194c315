import type { ComponentChildren, JSX } from "preact";
import { Page, Tabs } from "../ui/layout.tsx";
import { useFilters } from "./query.ts";

const TABS: [string, string][] = [
  ["Calls", "/activity"],
  ["Sessions", "/activity/sessions"],
  ["Hosts", "/activity/hosts"],
  ["Files", "/activity/files"],
  ["Tools", "/activity/tools"],
  ["Packages", "/activity/packages"],
  ["Indicators", "/activity/indicators"],
];

export function ActivityLayout(props: { actions?: JSX.Element; children: ComponentChildren }): JSX.Element {
  return (
    <Page title="Activity" subtitle="Everything that your agents did, finding or not" actions={props.actions}>
      <Tabs tabs={TABS} query={useFilters()} />
      {props.children}
    </Page>
  );
}
