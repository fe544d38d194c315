/** The reference tables that are made from a list in the code. */
import { SETTINGS_BY_TOPIC } from "../../src/base/settings/mod.ts";
import { EFFECT_VOCABULARY, ENTITY_TYPES, RELATIONSHIPS, type RelationshipRule } from "../../src/contracts/mod.ts";
import { listKinds } from "../../src/response/actions/mod.ts";
import { code, codeList, escapeText, paragraphs, table } from "./markdown.ts";

export function effectVocabulary(): string {
  return paragraphs(
    EFFECT_VOCABULARY.flatMap(({ title, fields, intro, words }) => [
      `## ${title}`,
      intro,
      table(
        [fields[0], "meaning"],
        Object.entries(words).map(([word, meaning]) => [code(word), meaning]),
      ),
    ]),
  );
}

export function entityTypes(): string {
  return `${codeList(ENTITY_TYPES)}.`;
}

export function relationships(): string {
  const rows = Object.entries<RelationshipRule>(RELATIONSHIPS).map(([type, ends]) => [
    code(type),
    ends.from.join(", "),
    ends.to.join(", "),
    ends.downstream ?? "",
  ]);
  return table(["type", "from", "to", "downstream"], rows);
}

export function actionKinds(): string {
  const rows = listKinds().map(({ kind, class: actionClass, summary, parameters }) => [
    code(kind),
    code(actionClass),
    escapeText(summary),
    Object.entries(parameters)
      .map(([name, meaning]) => `${code(name)}: ${escapeText(meaning)}`)
      .join("<br>"),
  ]);
  return table(["kind", "class", "what it does", "parameters"], rows);
}

export function settings(): string {
  return paragraphs(
    Object.entries(SETTINGS_BY_TOPIC).flatMap(([topic, ofTopic]) => [
      `## ${topic}`,
      table(
        ["setting", "meaning", "default"],
        Object.entries(ofTopic).map(([name, setting]) => [
          code(name),
          setting.meaning + (setting.environmentOnly ? ". Environment only" : ""),
          setting.default ?? "",
        ]),
      ),
    ]),
  );
}
