import type { JSX } from "preact";

const PATHS = {
  shield: "M8 1.8l5 1.9v3.8c0 3-2 5.4-5 6.7-3-1.3-5-3.7-5-6.7V3.7z",
  findings: "M3.5 14V2.5h9l-2 3 2 3h-9",
  activity: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 4.8V8l2.3 1.5",
  secrets: "M5 8a3 3 0 100 6 3 3 0 000-6zM7.2 8.8l6.3-6.3M11.5 4.5l2 2M9.5 6.5l1.5 1.5",
  agents: "M2.5 5.5h11v8h-11zM8 5.5v-3M5.8 8.7v1.4M10.2 8.7v1.4",
  report: "M3.5 1.8h6l3 3v9.4h-9zM6 11.5v-2M8 11.5v-4M10 11.5v-3",
  objects: "M8 1.8l5.5 3v6.4l-5.5 3-5.5-3V4.8zM2.5 4.8L8 8l5.5-3.2M8 8v6.2",
  assets: "M2 3h12v8H2zM5.5 13.5h5M8 11v2.5",
  work: "M2.5 2.5h11v11h-11zM5.5 8.2l1.8 1.8 3.3-3.8",
  research: "M6 2h4M6.7 2v4L3 13.5h10L9.3 6V2M4.7 10.2h6.6",
  automation: "M9 1.8L3.5 9h4L7 14.2 12.5 7h-4z",
  system: "M1.5 8.5h3l2-5.5 3 10 2-4.5h3",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.3 10.3l3.2 3.2",
  menu: "M2.5 4h11M2.5 8h11M2.5 12h11",
};

type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
