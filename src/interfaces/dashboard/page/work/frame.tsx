import type { ComponentChildren, JSX } from "preact";
import { useIsEdge } from "../data/session.ts";
import { Page, Tabs } from "../ui/layout.tsx";
import { Propose } from "./propose.tsx";

const TABS: [string, string][] = [
  ["Actions", "/work"],
  ["Tasks", "/work/tasks"],
];

export function WorkFrame({ onEdge, children }: { onEdge: JSX.Element; children: ComponentChildren }): JSX.Element {
  const isEdge = useIsEdge();
  return (
    <Page
      title="Work"
      about="An action runs only under an approval of its exact plan."
      actions={!isEdge && <Propose label="Propose an action" />}
    >
      <Tabs tabs={TABS} />
      {isEdge ? onEdge : children}
    </Page>
  );
}
