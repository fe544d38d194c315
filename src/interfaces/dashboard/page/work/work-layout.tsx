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
      subtitle="An action runs only under an approval of its exact plan."
      actions={!isEdge && <ProposeActionButton label="Propose an action" />}
    >
      <Tabs tabs={TABS} />
      {isEdge ? hosted : children}
    </Page>
  );
}
