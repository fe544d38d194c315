/** What the `model` commands print. */
import { counted, visible } from "../../../base/mod.ts";
import type { ModelClaim, ModelResult } from "../../../contracts/mod.ts";
import type { ModelContext, StoredResult } from "../../../response/llm/mod.ts";
import type { Context } from "../context.ts";
import { jsonList, type Result } from "../result.ts";
import { paint, type Screen, wrapIndented } from "../terminal/mod.ts";
import { applyLimit, MORE_ROWS } from "./limited-list.ts";
import { fields, section } from "./parts.ts";
import { formatMinute } from "./times.ts";

function confidenceText({ confidence }: ModelResult): string {
  return confidence === null ? "" : `, ${Math.round(confidence * 100)}% confident by its own account`;
}

/** A result, with what the context supports set apart from what the model concluded or made up. */
export function modelResultNote(result: ModelResult, screen: Screen): string[] {
  const item = (text: string): string[] => wrapIndented(screen, "  - ", visible(text));
  const claim = ({ text, citations }: ModelClaim): string[] => [
    ...item(text),
    ...citations.map((citation) => `      ${paint(screen, "dim", visible(citation))}`),
  ];
  const unsupported = result.unsupported_claims.flatMap(({ text, reason }) => [
    ...item(text),
    ...wrapIndented(screen, "      ", visible(reason), "warning"),
  ]);
  const facts = result.facts.length > 0 ? result.facts.flatMap(claim) : ["  None"];
  return [
    paint(screen, "bold", result.id),
    ...fields(screen, {
      About: result.entity_id,
      Model: result.model + confidenceText(result),
      Asked: `${formatMinute(result.created_at)} UTC by ${result.actor}`,
      Context: result.context_hash,
    }),
    ...section(screen, "Facts (the model's words; what they cite was checked)", facts),
    ...section(screen, "Inferences (the model's own conclusions)", result.inferences.flatMap(claim)),
    ...section(screen, "Contradictions", result.contradictions.flatMap(claim)),
    ...section(screen, "Unsupported claims (do not rely on these)", unsupported),
    ...section(screen, "Missing evidence", result.missing_evidence.flatMap(item)),
    ...section(screen, "Limitations", result.limitations.flatMap(item)),
    ...section(screen, "Evidence references", result.evidence_references.flatMap(item)),
  ];
}

export function modelContextLines({ messages }: ModelContext): string[] {
  return [messages.map(({ role, content }) => `[${role}]\n${content}`).join("\n\n")];
}

export function modelListResult(
  context: Context,
  fetched: StoredResult[],
  { limit, typedId = "ID" }: { limit: number; typedId?: string },
): Result {
  const { rows, truncated } = applyLimit(fetched, limit);
  const results = rows.map(({ result }) => result);
  return {
    value: jsonList("results", results, { truncated }),
    view: () => modelResultLines(results, context.screen),
    hint: () =>
      fetched.length === 0 && `No results yet. Ask for one with ${context.command("model", "explain", typedId)}`,
    notes: truncated ? [MORE_ROWS] : [],
  };
}

function modelResultLines(results: ModelResult[], screen: Screen): string[] {
  return results.flatMap(({ id, created_at, entity_id, model, facts, inferences, unsupported_claims }) => {
    const counts = `${counted(facts.length, "fact")}, ${counted(inferences.length, "inference")}`;
    return [
      `${id}  ${paint(screen, "dim", formatMinute(created_at))}  ${visible(entity_id)}`,
      ...wrapIndented(screen, "  ", `${visible(model)}: ${counts}, ${unsupported_claims.length} unsupported`, "dim"),
    ];
  });
}
