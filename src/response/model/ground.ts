/** Sorts an answer's claims by whether the context bears their citations out, and bounds and scrubs what is kept. */
import type { ModelAnswer, ModelClaim, UnsupportedClaim } from "../../contracts/mod.ts";
import { createChecker } from "./citations.ts";
import type { ModelContext } from "./context.ts";
import { citationsOf, confidenceOf, itemsOf, type Reply, type Said, saidOf } from "./reply.ts";
import { type Scrub, scrubTo } from "./scrub.ts";

const MOST = { items: 50, citations: 20, text: 1200 };

export function groundReply(reply: Reply, context: ModelContext, scrub: Scrub): ModelAnswer {
  const checker = createChecker(context);
  const clean = (text: string): string => scrubTo(scrub, text.trim(), MOST.text);
  const unsupported: UnsupportedClaim[] = [];
  let dropped = 0;

  function bounded<Item>(items: Item[]): Item[] {
    dropped += Math.max(0, items.length - MOST.items);
    return items.slice(0, MOST.items);
  }

  function claimsOf(value: unknown): Said[] {
    return bounded(itemsOf(value))
      .map(saidOf)
      .map(({ text, citations }) => ({ text: clean(text), citations: [...new Set(citations)] }))
      .filter(({ text }) => text !== "");
  }

  /** The claim if it stands. Otherwise it joins the unsupported ones. */
  function sift({ text, citations }: Said, claimed_as: UnsupportedClaim["claimed_as"]): ModelClaim[] {
    const given = citations.slice(0, MOST.items).map(clean);
    const checks = [...given.map(checker.citation), checker.text(text)];
    const cited = [...new Set(checks.flatMap((check) => check.cited))].slice(0, MOST.citations);
    const faults = [...new Set(checks.flatMap((check) => check.faults))];
    if (citations.length > MOST.items) faults.push(`It has over ${MOST.items} citations`);
    if (claimed_as === "unsupported_claim") faults.unshift("The model itself calls it unsupported");
    if (claimed_as === "fact" && cited.length + faults.length === 0)
      faults.push("It is given as a fact, but cites nothing");
    if (faults.length === 0) return [{ text, citations: cited }];
    unsupported.push({ text, citations: given.slice(0, MOST.citations), claimed_as, reason: clean(faults.join(". ")) });
    return [];
  }

  const facts = claimsOf(reply.facts).flatMap((said) => sift(said, "fact"));
  const inferences = claimsOf(reply.inferences).flatMap((said) => sift(said, "inference"));
  const contradictions = claimsOf(reply.contradictions).flatMap((said) => sift(said, "contradiction"));
  const references = bounded([...new Set(citationsOf(reply.evidence_references))])
    .flatMap((citation) => sift({ text: clean(citation), citations: [citation] }, "evidence_reference"))
    .flatMap(({ citations }) => citations);
  for (const said of claimsOf(reply.unsupported_claims)) sift(said, "unsupported_claim");
  const missing_evidence = claimsOf(reply.missing_evidence).map(({ text }) => text);
  const limitations = claimsOf(reply.limitations).map(({ text }) => text);
  if (context.cut.length > 0) limitations.push(`The context left out ${context.cut.join("; ")}.`);
  if (dropped > 0) limitations.push(`Items dropped from the answer, past ${MOST.items} in a list: ${dropped}.`);

  return {
    facts,
    inferences,
    contradictions,
    unsupported_claims: unsupported,
    missing_evidence,
    limitations,
    confidence: confidenceOf(reply.confidence),
    evidence_references: [...new Set(references)].slice(0, MOST.items),
  };
}
