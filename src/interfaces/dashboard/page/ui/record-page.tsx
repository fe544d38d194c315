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
  /** The API path that lists these records. The ID is appended to it. */
  apiPath: string;
  title(record: Data): string;
  subtitle(record: Data): ComponentChildren;
  actions?(record: Data): ComponentChildren;
  children(record: Data): ComponentChildren;
}

/** The detail page of a record on a core. On the edge, it shows the summary that has the same ID. */
export function RecordPage<Data>(props: RecordPageProps<Data>): JSX.Element {
  const { id, parent } = props;
  const isEdge = useIsEdge();
  const record = useResource<Data>(isEdge ? undefined : `${props.apiPath}/${encodeURIComponent(id)}`);
  if (isEdge) return <HostedRecordPage id={id} parent={parent} />;
  const { data } = record;
  return (
    // The key stops a dialog that is open for one record from carrying over to the next.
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
