import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { TimelinePage } from "../../../../contracts/mod.ts";
import { entityPath } from "../data/api.ts";
import { useQuery, withQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { humanize } from "../ui/format.ts";
import { Loaded } from "../ui/loaded.tsx";
import { Pager } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";

export function ObjectTimeline({ id }: { id: string }): JSX.Element {
  const [{ events }] = useQuery();
  const page = useResource<TimelinePage>(withQuery(entityPath(id, "/timeline"), { limit: 10, cursor: events }));
  return (
    <Loaded resource={page}>
      {({ items, next_cursor }) => (
        <>
          {items.length === 0 && <p class="muted">No events are recorded.</p>}
          <ol class="plain-list history-list object-timeline">
            {items.map(({ id, time, type, summary, source }) => (
              <li key={id}>
                <p>{visible(summary || humanize(type))}</p>
                <small class="muted">
                  <Time at={time} exact /> · {visible(humanize(type.replaceAll(".", " ")))} · {visible(source)}
                </small>
              </li>
            ))}
          </ol>
          <Pager name="events" next={next_cursor} />
        </>
      )}
    </Loaded>
  );
}
