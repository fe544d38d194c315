/** An asset's owner, team, criticality and exposure, as both the local and the hosted pages show them. */
import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import { humanize } from "../ui/format.ts";
import { ObjectLink } from "../ui/link.tsx";
import type { Column } from "../ui/table.tsx";

const SETTINGS = ["owner", "team", "criticality", "exposure"] as const;

type Setting = (typeof SETTINGS)[number];

/** An asset, or an entity's properties. A source can put any value in those, hence `unknown`. */
type Settings = Partial<Record<Setting, unknown>>;

function renderSetting(settings: Settings, name: Setting): JSX.Element | string {
  const value = settings[name];
  if (typeof value !== "string") return <span class="muted">Not set</span>;
  if (name === "criticality" || name === "exposure") return visible(humanize(value));
  return <ObjectLink id={`${name}:org:${value.toLowerCase()}`} name={visible(value)} />;
}

export function settingStats(settings: Settings): Record<string, JSX.Element | string> {
  return Object.fromEntries(SETTINGS.map((name) => [humanize(name), renderSetting(settings, name)]));
}

export function settingColumns<Row>(getSettings: (row: Row) => Settings): Column<Row>[] {
  return SETTINGS.map((name) => ({
    name: humanize(name),
    kind: "minor",
    cell: (row) => renderSetting(getSettings(row), name),
  }));
}
