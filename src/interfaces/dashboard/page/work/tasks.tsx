import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { CaseTask, TaskStatus } from "../../../../contracts/mod.ts";
import { partName } from "../../../../response/cases/describe-change.ts";
import { pageOf, useQuery, withQuery } from "../data/location.ts";
import { write } from "../data/request.ts";
import { useResource } from "../data/resource.ts";
import { Act } from "../ui/controls.tsx";
import { Section } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { Time } from "../ui/marks.tsx";
import { CoreOnly, Empty, Loaded } from "../ui/states.tsx";
import { Pager } from "../ui/table.tsx";
import { WorkFrame } from "./frame.tsx";
import { Entries, type Listed } from "./parts.tsx";

export function Task({ task, withCase }: { task: CaseTask; withCase?: boolean }): JSX.Element {
  const { id, title, assignee } = task;
  const isDone = task.status === "done";
  async function toggle(): Promise<string> {
    await write("PATCH", `/tasks/${id}`, { status: isDone ? "open" : "done" });
    return `${isDone ? "Reopened" : "Finished"}: ${visible(title)}`;
  }
  return (
    <div class="entry">
      <div>
        <p class={isDone ? "finished" : undefined}>{visible(title)}</p>
        <p class="muted">
          {withCase ? <Link to={pageOf.case(task.case)}>{visible(task.case_title)}</Link> : partName(id)} ·{" "}
          {assignee ? visible(assignee) : "Unassigned"} · {isDone ? "finished" : "added"}{" "}
          <Time at={isDone ? task.updated_at : task.added_at} />
        </p>
      </div>
      <Act key={id} act={toggle}>
        {isDone ? "Reopen" : "Finish"}
        <span class="unseen"> {visible(title)}</span>
      </Act>
    </div>
  );
}

function TaskList({ status, empty }: { status: TaskStatus; empty: JSX.Element }): JSX.Element {
  const [query] = useQuery();
  const tasks = useResource<Listed<CaseTask>>(withQuery("/tasks", { status, cursor: query[status] }));
  return (
    <Loaded from={tasks}>
      {({ items, next_cursor }) => (
        <>
          {items.length > 0 ? <Entries of={items}>{(task) => <Task task={task} withCase />}</Entries> : empty}
          <Pager next={next_cursor} name={status} />
        </>
      )}
    </Loaded>
  );
}

export function TasksPage(): JSX.Element {
  const none = (
    <Empty title="No task is open" run="secops cases add-task CASE TEXT">
      A task belongs to a case, and is added on its page.
    </Empty>
  );
  return (
    <WorkFrame onEdge={<CoreOnly what="Tasks" />}>
      <Section title="Open">
        <TaskList status="open" empty={none} />
      </Section>
      <Section title="Done">
        <TaskList status="done" empty={<p class="muted">No task has been finished yet.</p>} />
      </Section>
    </WorkFrame>
  );
}
