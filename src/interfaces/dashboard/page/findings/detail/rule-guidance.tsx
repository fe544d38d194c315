import type { JSX } from "preact";
import { visible } from "../../../../../base/text/visible.ts";
import type { MatchedRule } from "../../../../../contracts/mod.ts";
import { Section } from "../../ui/layout.tsx";
import { PropertyList } from "../../ui/property-list.tsx";
import { SeverityLabel } from "../../ui/tags.tsx";

export function RuleGuidance({ rule: { why, advice, harmless } }: { rule: MatchedRule }): JSX.Element {
  return (
    <PropertyList
      properties={{
        "Why it matters": visible(why),
        "What to do": visible(advice),
        "Harmless when": visible(harmless),
      }}
    />
  );
}

export function OtherRules({ rules }: { rules: MatchedRule[] }): JSX.Element {
  return (
    <Section title="Other rules that matched">
      <div class="table">
        {rules.map((rule) => (
          <details key={rule.id} class="finding-rule">
            <summary>
              <span>{visible(rule.title)}</span> <SeverityLabel severity={rule.severity} />
            </summary>
            <RuleGuidance rule={rule} />
          </details>
        ))}
      </div>
    </Section>
  );
}
