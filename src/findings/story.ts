import type { Store } from "../../db/mod.ts";
import { readFinding } from "./finding.ts";
import { eventsAround, type TimelineEvent } from "./timeline.ts";

const MAX_EVENTS_SHOWN = 500;
const MAX_EVENTS_READ = 20_000;

export interface Story {
  /** `skipped` counts the events left out just before this one. */
  events: (TimelineEvent & { skipped: number })[];
  /** The episode continues after the last of these events. */
  cut: boolean;
}

/** A finding's evidence within its thread, with `context` events on each side of each piece. */
export function readStory(store: Store, id: string, context: number): Story {
  const cited = new Set(readFinding(store, id).evidence.map(({ event_id }) => event_id));
  const events: Story["events"] = [];
  let waiting: TimelineEvent[] = [];
  let [skipped, trailing, read] = [0, 0, 0];
  for (const event of eventsAround(store, id, context)) {
    if (events.length >= MAX_EVENTS_SHOWN || ++read > MAX_EVENTS_READ) return { events, cut: true };
    waiting.push(event);
    if (cited.has(event.id)) trailing = context + 1;
    if (trailing > 0) {
      events.push(...waiting.map((kept, at) => ({ ...kept, skipped: at === 0 ? skipped : 0 })));
      [waiting, skipped, trailing] = [[], 0, trailing - 1];
    } else if (waiting.length > context) {
      waiting.shift();
      skipped++;
    }
  }
  return { events, cut: skipped > 0 };
}
