import type { ComponentChildren, JSX } from "preact";
import { Page, Tabs } from "../ui/layout.tsx";

const TABS: [string, string][] = [
  ["Health", "/system"],
  ["Sources", "/system/sources"],
  ["Quality", "/system/quality"],
  ["Conflicts", "/system/conflicts"],
  ["Audit", "/system/audit"],
];

export function SystemLayout({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <Page title="System" subtitle="Whether the picture is current and whole, and who changed it">
      <Tabs tabs={TABS} />
      {children}
    </Page>
  );
}
