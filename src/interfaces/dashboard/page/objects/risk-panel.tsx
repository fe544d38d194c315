import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Entity, Risk, RiskFactor } from "../../../../contracts/mod.ts";
import { apiWrite } from "../data/api.ts";
import { pageUrl } from "../data/page-urls.ts";
import { useIsEdge } from "../data/session.ts";
import { navigate } from "../data/url.ts";
import { humanize } from "../ui/format.ts";
import { ObjectLink } from "../ui/link.tsx";
import { OperatorButton } from "../ui/operator-button.tsx";
import { SeverityLabel, severityTone, Tag } from "../ui/tags.tsx";

/** These are linked by their short ID, because their titles are sentences and would not fit inside another. */
const LINKED_BY_KEY = /^(?:finding|alert|advisory|vulnerability|candidate):\w+:(.+)/;

/** Text that mentions entity IDs, with each known ID replaced by a link. */
function TextWithLinks({ text, known }: { text: string; known: Entity[] }): JSX.Element {
  const parts = text.split(/(,?\s)/).map((word, index) => {
    const name = LINKED_BY_KEY.exec(word)?.[1] ?? known.find(({ id }) => id === word)?.name;
    return name ? <ObjectLink key={index} id={word} name={visible(name)} /> : visible(word);
  });
  return <>{parts}</>;
}

function Factor({ name, value, reason, known }: RiskFactor & { name: string; known: Entity[] }): JSX.Element {
  const percent = value === null ? undefined : Math.round(value * 100);
  return (
    <li class="risk-factor">
      <span>{humanize(name)}</span>
      <span class="risk-factor-bar" data-unknown={percent === undefined}>
        {percent !== undefined && <span style={{ width: `${percent}%` }} />}
      </span>
      <span class="risk-factor-value">{value === null ? "Unknown" : value.toFixed(2)}</span>
      <small class="muted">
        <TextWithLinks text={reason} known={known} />
      </small>
    </li>
  );
}

function Proposal({ entity_id, proposal, known }: Risk & { known: Entity[] }): JSX.Element {
  const isEdge = useIsEdge();
  async function propose(): Promise<string> {
    const { id } = await apiWrite<{ id: string }>("POST", "/actions", { from_risk: entity_id });
    navigate(pageUrl.action(id));
    return `Proposed action ${id}`;
  }
  return (
    <div class="card risk-proposal">
      <div class="row">
        <h3>Suggested next step</h3>
        <Tag>{humanize(proposal.kind)}</Tag>
      </div>
      <p>
        <TextWithLinks text={proposal.summary} known={known} />
      </p>
      <p class="muted">Rollback: {visible(proposal.rollback)}</p>
      {isEdge ? (
        <p class="muted">Actions cannot be proposed in the hosted view. Use the dashboard on the machine itself.</p>
      ) : (
        <div class="row">
          <OperatorButton variant="primary" onClick={propose}>
            Propose
          </OperatorButton>
          <span class="muted">Nothing runs until it is approved.</span>
        </div>
      )}
    </div>
  );
}

export function RiskPanel({ risk, known }: { risk: Risk; known: Entity[] }): JSX.Element {
  return (
    <>
      {risk.level === "UNKNOWN" ? (
        <p>
          <strong class="risk-score">Unknown</strong>{" "}
          <span class="muted">There is no severity to base a score on.</span>
        </p>
      ) : (
        <p class="row">
          <span>
            <strong class="risk-score">{risk.score}</strong> <span class="muted">out of 100</span>
          </span>
          <SeverityLabel severity={risk.level} />
        </p>
      )}
      <ul class={`plain-list tone-${severityTone(risk.level)}`} aria-label="Risk factors">
        {Object.entries(risk.factors).map(([name, factor]) => (
          <Factor key={name} name={name} known={known} {...factor} />
        ))}
      </ul>
      {risk.path.length > 1 && (
        <p class="muted">
          The factors come from this path: <TextWithLinks text={risk.path.join(" → ")} known={known} />
        </p>
      )}
      <Proposal {...risk} known={known} />
    </>
  );
}
