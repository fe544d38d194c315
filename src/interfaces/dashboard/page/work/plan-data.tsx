/** The data that an action is executed from. All of it is shown, because the approval covers all of it. */
import type { JSX } from "preact";
import { visible, visibleJson } from "../../../../base/text/visible.ts";
import { humanize, visibleLines } from "../ui/format.ts";

export function PlanData({ value }: { value: unknown }): JSX.Element {
  if (typeof value === "string" && value.includes("\n")) return <pre>{visibleLines(value)}</pre>;
  if (value === null || value === undefined) return <span class="muted">Not set</span>;
  if (typeof value !== "object") return <code>{visible(String(value))}</code>;
  const fields = Object.entries(value);
  if (fields.length === 0) return Array.isArray(value) ? <span class="muted">None</span> : <span>On the list</span>;
  if (Array.isArray(value)) {
    return (
      <ul class="plan-items">
        {value.map((item, index) => (
          <li key={index}>
            <PlanData value={item} />
          </li>
        ))}
      </ul>
    );
  }
  return (
    <dl class="property-list plan-data">
      {fields.map(([name, field]) => (
        <div key={name}>
          <dt>{name === "beneath" ? "In config.toml" : visible(humanize(name))}</dt>
          {/* A record is published as JSON, so show it in exactly that form. */}
          <dd>{name === "record" ? <pre>{visibleJson(field)}</pre> : <PlanData value={field} />}</dd>
        </div>
      ))}
    </dl>
  );
}
