import type { ComponentChildren, JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import { useIsEdge } from "../data/session.ts";
import { useResource } from "../data/use-resource.ts";
import { HostedRecordPage } from "./hosted-records.tsx";
import { Page } from "./layout.tsx";
import { Loaded } from "./loaded.tsx";

interface RecordPageProps<Data> {
  id: string;
  parent: { label: string; to: string };
  /** The route that lists such records. */
  apiPath: string;
  title(record: Data): string;
  subtitle(record: Data): ComponentChildren;
  actions?(record: Data): ComponentChildren;
  children(record: Data): ComponentChildren;
}

/** One record of a core. On the edge, what the projection has under the same ID. */
export function RecordPage<Data>(props: RecordPageProps<Data>): JSX.Element {
  const { id, parent } = props;
  const isEdge = useIsEdge();
  const record = useResource<Data>(isEdge ? undefined : `${props.apiPath}/${encodeURIComponent(id)}`);
  if (isEdge) return <HostedRecordPage id={id} parent={parent} />;
  const { data } = record;
  return (
    // With the key, a dialog that is open for one record cannot carry over to the next.
    <Page
      key={id}
      title={visible(data ? props.title(data) : id)}
      parent={parent}
      subtitle={data && props.subtitle(data)}
      actions={data && props.actions?.(data)}
    >
      <Loaded resource={record}>{props.children}</Loaded>
    </Page>
  );
}
