import type { ComponentChildren, JSX } from "preact";

/** A list of labels and values. Properties with no value are omitted. */
export function PropertyList({ properties }: { properties: Record<string, ComponentChildren> }): JSX.Element {
  const filled = Object.entries(properties).filter(([, value]) => value || value === 0);
  return (
    <dl class="property-list">
      {filled.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** A row of cards with a page's key numbers. */
export function StatCards({ stats }: { stats: Record<string, ComponentChildren> }): JSX.Element {
  return (
    <div class="stat-cards">
      <PropertyList properties={stats} />
    </div>
  );
}
