import type { JSX } from "preact";
import type { Risk, RiskFactor } from "../../../contracts/mod.ts";
import { visible } from "../../../contracts/visible.ts";
import { navigate, pageOf } from "../data/location.ts";
import { write } from "../data/request.ts";
import { useIsEdge } from "../data/session.ts";
import { Act } from "../ui/controls.tsx";
import { Severity, severityTone, Tag, words } from "../ui/marks.tsx";

function Factor({ name, value, reason }: RiskFactor & { name: string }): JSX.Element {
  const percent = value === null ? undefined : Math.round(value * 100);
  return (
    <li class="factor">
      <span>{words(name)}</span>
      <span class="factor-bar" data-unknown={percent === undefined}>
        {percent !== undefined && <span style={{ width: `${percent}%` }} />}
      </span>
      <span class="factor-value">{value === null ? "Unknown" : value.toFixed(2)}</span>
      <small class="muted">{visible(reason)}</small>
    </li>
  );
}

function Proposal({ entity_id, proposal }: Risk): JSX.Element {
  const isEdge = useIsEdge();
  async function propose(): Promise<string> {
    const { id } = await write<{ id: string }>("POST", "/actions", { from_risk: entity_id });
    navigate(pageOf.action(id));
    return `Proposed ${id}`;
  }
  return (
    <div class="card proposal">
      <div class="row">
        <h3>Next step</h3>
        <Tag>{words(proposal.kind)}</Tag>
      </div>
      <p>{visible(proposal.summary)}</p>
      <p class="muted">Rollback: {visible(proposal.rollback)}</p>
      {isEdge ? (
        <p class="muted">Actions are proposed on the machine's own core, not in this hosted view.</p>
      ) : (
        <div class="row">
          <Act look="primary" act={propose}>
            Propose
          </Act>
          <span class="muted">Nothing runs until it is approved.</span>
        </div>
      )}
    </div>
  );
}

export function RiskPanel({ risk }: { risk: Risk }): JSX.Element {
  return (
    <>
      {risk.level === "UNKNOWN" ? (
        <p>
          <strong class="risk-score">Unknown</strong> <span class="muted">Nothing gives it a severity.</span>
        </p>
      ) : (
        <p class="row">
          <span>
            <strong class="risk-score">{risk.score}</strong> <span class="muted">of 100</span>
          </span>
          <Severity of={risk.level} />
        </p>
      )}
      <ul class={`plain-list tone-${severityTone(risk.level)}`} aria-label="Risk factors">
        {Object.entries(risk.factors).map(([name, factor]) => (
          <Factor key={name} name={name} {...factor} />
        ))}
      </ul>
      <Proposal {...risk} />
    </>
  );
}
