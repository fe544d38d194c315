import type { JSX } from "preact";
import { visible } from "../../../../../base/text/visible.ts";
import type { ModelClaim, UnsupportedClaim } from "../../../../../contracts/mod.ts";
import { humanize } from "../../ui/format.ts";
import { Section } from "../../ui/layout.tsx";
import { ObjectLink } from "../../ui/link.tsx";
import { ItemList } from "../../ui/lists.tsx";
import { Tag, type Tone } from "../../ui/tags.tsx";

const ENTITY_ID = /^[a-z_]+:[\w.-]+:\S+$/;
const RELATIONSHIP = /^(\S+) ([A-Z_]+) (\S+)$/;

/** Evidence, events and risk have no pages of their own, so citations of them link to the `subject`'s page. */
export function Citation({ text, subject }: { text: string; subject: string }): JSX.Element {
  const [, from, type = "", to] = RELATIONSHIP.exec(text) ?? [];
  if (from && to && ENTITY_ID.test(from)) {
    return (
      <span>
        <ObjectLink id={from} /> {humanize(type).toLowerCase()} <ObjectLink id={to} />
      </span>
    );
  }
  return ENTITY_ID.test(text) ? <ObjectLink id={text} /> : <ObjectLink id={subject} name={visible(text)} />;
}

interface ClaimsProps {
  title: string;
  description: string;
  tone: Tone;
  claims: (ModelClaim | UnsupportedClaim)[];
  subject: string;
}

export function Claims({ title, description, tone, claims, subject }: ClaimsProps): JSX.Element {
  return (
    <Section title={title} aside={description}>
      <div class={`model-claims tone-${tone}`}>
        <ItemList items={claims} empty="None.">
          {(claim) =>
            "reason" in claim ? (
              <UnsupportedClaimItem claim={claim} />
            ) : (
              <>
                <p>{visible(claim.text)}</p>
                <div class="row muted citations">
                  {claim.citations.length === 0 && "No citations"}
                  {claim.citations.map((text) => (
                    <Citation key={text} text={text} subject={subject} />
                  ))}
                </div>
              </>
            )
          }
        </ItemList>
      </div>
    </Section>
  );
}

/** An unsupported claim may cite records that do not exist, so its citations are not links. */
function UnsupportedClaimItem({
  claim: { text, reason, claimed_as, citations },
}: {
  claim: UnsupportedClaim;
}): JSX.Element {
  return (
    <>
      <p>
        <Tag tone="critical">
          Unsupported{claimed_as !== "unsupported_claim" && ` ${humanize(claimed_as).toLowerCase()}`}
        </Tag>{" "}
        {visible(text)}
      </p>
      <p class="muted">Reason: {visible(reason)}</p>
      {citations.length > 0 && <p class="muted citations">The model cited {visible(citations.join(", "))}</p>}
    </>
  );
}
