import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { CaseTask, TaskStatus } from "../../../../contracts/mod.ts";
import { partName } from "../../../../response/cases/describe-change.ts";
import { apiWrite, type ListResponse } from "../data/api.ts";
import { pageUrl } from "../data/page-urls.ts";
import { useQuery, withQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { CoreOnly, EmptyState } from "../ui/empty-state.tsx";
import { Section } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { ItemList } from "../ui/lists.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { OperatorButton } from "../ui/operator-button.tsx";
import { Pager } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { WorkLayout } from "./work-layout.tsx";

export function Task({ task, withCase }: { task: CaseTask; withCase?: boolean }): JSX.Element {
  const { id, title, assignee } = task;
  const isDone = task.status === "done";
  async function toggle(): Promise<string> {
    await apiWrite("PATCH", `/tasks/${id}`, { status: isDone ? "open" : "done" });
    return `${isDone ? "Task reopened" : "Task marked as done"}: ${visible(title)}`;
  }
  return (
    <div class="item-row">
      <div>
        <p class={isDone ? "task-done" : undefined}>{visible(title)}</p>
        <p class="muted">
          {withCase ? <Link to={pageUrl.case(task.case)}>{visible(task.case_title)}</Link> : partName(id)} ·{" "}
          {assignee ? visible(assignee) : "Unassigned"} · {isDone ? "done" : "added"}{" "}
          <Time at={isDone ? task.updated_at : task.added_at} />
        </p>
      </div>
      <OperatorButton key={id} onClick={toggle}>
        {isDone ? "Reopen" : "Mark done"}
        <span class="visually-hidden"> {visible(title)}</span>
      </OperatorButton>
    </div>
  );
}

function TaskList({ status, empty }: { status: TaskStatus; empty: JSX.Element }): JSX.Element {
  const [query] = useQuery();
  const tasks = useResource<ListResponse<CaseTask>>(withQuery("/tasks", { status, cursor: query[status] }));
  return (
    <Loaded resource={tasks}>
      {({ items, next_cursor }) => (
        <>
          {items.length > 0 ? <ItemList items={items}>{(task) => <Task task={task} withCase />}</ItemList> : empty}
          <Pager next={next_cursor} name={status} />
        </>
      )}
    </Loaded>
  );
}

export function TasksPage(): JSX.Element {
  const none = (
    <EmptyState title="No open tasks" command="secops cases add-task CASE TEXT">
      Tasks belong to cases. Add one on a case's page, or run:
    </EmptyState>
  );
  return (
    <WorkLayout hosted={<CoreOnly noun="Tasks" />}>
      <Section title="Open">
        <TaskList status="open" empty={none} />
      </Section>
      <Section title="Done">
        <TaskList status="done" empty={<p class="muted">No tasks are done yet.</p>} />
      </Section>
    </WorkLayout>
  );
}
