import type { ComponentChildren, JSX } from "preact";

/** Leaves out a fact that has no value. */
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

/** A few numbers that sum up a view. */
export function StatCards({ stats }: { stats: Record<string, ComponentChildren> }): JSX.Element {
  return (
    <div class="stat-cards">
      <PropertyList properties={stats} />
    </div>
  );
}
