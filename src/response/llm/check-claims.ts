/** Separates the claims that the context supports from those that it does not, and limits and redacts what is kept. */
import { counted } from "../../base/mod.ts";
import { type Scrub, scrubAndShorten } from "../../base/settings/mod.ts";
import type { ModelAnswer, ModelClaim, UnsupportedClaim } from "../../contracts/mod.ts";
import { createCitationChecker } from "./citations.ts";
import type { ModelContext } from "./context.ts";
import { parseCitations, parseClaim, parseConfidence, type RawClaim, type Reply, toList } from "./parse-reply.ts";

const LIMITS = { items: 50, citations: 20, text: 1200 };

export function checkClaims(reply: Reply, context: ModelContext, scrub: Scrub): ModelAnswer {
  const checker = createCitationChecker(context);
  const clean = (text: string): string => scrubAndShorten(scrub, text.trim(), LIMITS.text);
  const unsupported: UnsupportedClaim[] = [];
  let dropped = 0;
  let droppedCitations = 0;

  function capList<Item>(items: Item[]): Item[] {
    dropped += Math.max(0, items.length - LIMITS.items);
    return items.slice(0, LIMITS.items);
  }

  function capCitations(citations: string[]): string[] {
    droppedCitations += Math.max(0, citations.length - LIMITS.citations);
    return citations.slice(0, LIMITS.citations);
  }

  function parseClaims(value: unknown): RawClaim[] {
    return capList(toList(value))
      .map(parseClaim)
      .map(({ text, citations }) => ({ text: clean(text), citations: [...new Set(citations)] }))
      .filter(({ text }) => text !== "");
  }

  /** Returns the claim if it is supported. Otherwise it is added to `unsupported`. */
  function checkClaim({ text, citations }: RawClaim, claimed_as: UnsupportedClaim["claimed_as"]): ModelClaim[] {
    const given = citations.slice(0, LIMITS.items).map(clean);
    const checks = [...given.map(checker.citation), checker.text(text)];
    const cited = [...new Set(checks.flatMap((check) => check.cited))];
    const problems = [...new Set(checks.flatMap((check) => check.problems))];
    if (citations.length > LIMITS.items) problems.push(`It has over ${LIMITS.items} citations`);
    if (claimed_as === "unsupported_claim") problems.unshift("The model itself calls it unsupported");
    if (claimed_as === "fact" && cited.length + problems.length === 0)
      problems.push("It is given as a fact, but cites nothing");
    if (problems.length === 0) return [{ text, citations: capCitations(cited) }];
    unsupported.push({
      text,
      citations: capCitations(given),
      claimed_as,
      reason: clean(problems.join(". ")),
    });
    return [];
  }

  const facts = parseClaims(reply.facts).flatMap((claim) => checkClaim(claim, "fact"));
  const inferences = parseClaims(reply.inferences).flatMap((claim) => checkClaim(claim, "inference"));
  const contradictions = parseClaims(reply.contradictions).flatMap((claim) => checkClaim(claim, "contradiction"));
  const references = capList([...new Set(parseCitations(reply.evidence_references))])
    .flatMap((citation) => checkClaim({ text: clean(citation), citations: [citation] }, "evidence_reference"))
    .flatMap(({ citations }) => citations);
  for (const claim of parseClaims(reply.unsupported_claims)) checkClaim(claim, "unsupported_claim");
  const missing_evidence = parseClaims(reply.missing_evidence).map(({ text }) => text);
  const limitations = parseClaims(reply.limitations).map(({ text }) => text);
  const evidence_references = capList([...new Set(references)]);
  if (context.cut.length > 0) limitations.push(`The context left out ${context.cut.join("; ")}.`);
  if (dropped > 0)
    limitations.push(`Left out ${counted(dropped, "item")} of the answer, since a list keeps only ${LIMITS.items}.`);
  if (droppedCitations > 0) {
    limitations.push(
      `Left out ${counted(droppedCitations, "citation")}, since a claim keeps only ${LIMITS.citations}.`,
    );
  }

  return {
    facts,
    inferences,
    contradictions,
    unsupported_claims: unsupported,
    missing_evidence,
    limitations,
    confidence: parseConfidence(reply.confidence),
    evidence_references,
  };
}
