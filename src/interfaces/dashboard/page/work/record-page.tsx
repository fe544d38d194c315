import type { ComponentChildren, JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import { useResource } from "../data/resource.ts";
import { useIsEdge } from "../data/session.ts";
import { Page } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { ProjectedPage } from "./projected.tsx";

interface RecordPageProps<Shown> {
  id: string;
  parent: { label: string; to: string };
  /** The route that lists such records. */
  under: string;
  title(record: Shown): string;
  about(record: Shown): ComponentChildren;
  actions?(record: Shown): ComponentChildren;
  children(record: Shown): ComponentChildren;
}

/** One record of a core. On the edge, what the projection has under the same ID. */
export function RecordPage<Shown>(props: RecordPageProps<Shown>): JSX.Element {
  const { id, parent } = props;
  const isEdge = useIsEdge();
  const record = useResource<Shown>(isEdge ? undefined : `${props.under}/${encodeURIComponent(id)}`);
  if (isEdge) return <ProjectedPage id={id} parent={parent} />;
  const { data } = record;
  return (
    // With the key, a dialog that is open for one record cannot carry over to the next.
    <Page
      key={id}
      title={visible(data ? props.title(data) : id)}
      parent={parent}
      about={data && props.about(data)}
      actions={data && props.actions?.(data)}
    >
      <Loaded from={record}>{props.children}</Loaded>
    </Page>
  );
}
