import type { ComponentChildren, JSX } from "preact";
import { useIsEdge } from "../data/session.ts";
import { Page, Tabs } from "../ui/layout.tsx";
import { ProposeActionButton } from "./propose-action-dialog.tsx";

const TABS: [string, string][] = [
  ["Actions", "/work"],
  ["Tasks", "/work/tasks"],
];

export function WorkLayout({ hosted, children }: { hosted: JSX.Element; children: ComponentChildren }): JSX.Element {
  const isEdge = useIsEdge();
  return (
    <Page
      title="Work"
      subtitle="Response actions and case tasks. An action runs only after its exact plan has been approved."
      actions={!isEdge && <ProposeActionButton label="Propose an action" />}
    >
      <Tabs tabs={TABS} />
      {isEdge ? hosted : children}
    </Page>
  );
}
