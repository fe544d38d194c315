import type { ComponentChildren, JSX } from "preact";
import { Page, Tabs } from "../ui/layout.tsx";

const TABS: [string, string][] = [
  ["Health", "/system"],
  ["Sources", "/system/sources"],
  ["Data quality", "/system/quality"],
  ["Conflicts", "/system/conflicts"],
  ["Audit", "/system/audit"],
];

export function SystemLayout({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <Page title="System" subtitle="Whether your data is up to date and complete, and who changed what">
      <Tabs tabs={TABS} />
      {children}
    </Page>
  );
}
