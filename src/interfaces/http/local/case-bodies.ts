/** The queries and bodies of the case and task routes. The lengths of texts are checked in `response/cases/text.ts`. */
import { type TObject, type TProperties, type TString, Type } from "@sinclair/typebox";
import { oneOf, orNull } from "../../../base/schema/mod.ts";
import {
  CASE_LIMITS,
  CASE_STATUSES,
  INDICATOR_KINDS,
  PageQuerySchema,
  STANCES,
  TASK_STATUSES,
} from "../../../contracts/mod.ts";

const { Optional } = Type;

function body<Fields extends TProperties>(fields: Fields): TObject<Fields> {
  return Type.Object(fields, { additionalProperties: false, minProperties: 1 });
}

function text(field: keyof typeof CASE_LIMITS.text): TString {
  return Type.String({ description: `At most ${CASE_LIMITS.text[field]} characters` });
}

function wordList(words: readonly string[]): TString {
  return Type.String({ maxLength: 64, description: `Comma-separated: ${words.join(", ")}` });
}

const Id = Type.String({ maxLength: 512 });
const Ids = Type.Array(Id, { minItems: 1, maxItems: 100 });

export const CasesQuery = Type.Object({
  status: Optional(wordList(CASE_STATUSES)),
  owner: Optional(Type.String({ maxLength: 100, description: "Only cases with this owner or team" })),
  finding: Optional(Type.String({ maxLength: 64, description: "Only cases that include this finding" })),
  search: Optional(Type.String({ maxLength: 200, description: "Search the ID, title and summary for this text" })),
  ...PageQuerySchema.properties,
});

export const TasksQuery = Type.Object({
  status: Optional(wordList(TASK_STATUSES)),
  assignee: Optional(Type.String({ maxLength: 100 })),
  case: Optional(Id),
  ...PageQuerySchema.properties,
});

export const NewCase = body({
  title: Optional(text("title")),
  candidate: Optional(
    Type.String({ maxLength: 64, description: "The candidate to promote. Without one, `title` is required" }),
  ),
  summary: Optional(text("summary")),
  owner: Optional(text("owner")),
  team: Optional(text("team")),
  findings: Optional(Type.Array(Id, { maxItems: 100 })),
});

export const CasePatch = body({
  status: Optional(oneOf(CASE_STATUSES)),
  owner: Optional(orNull(text("owner"))),
  team: Optional(orNull(text("team"))),
});

export const NewMembers = body({ findings: Optional(Ids), alerts: Optional(Ids) });
export const RemovedMembers = body({ findings: Optional(Ids), alerts: Optional(Ids), indicators: Optional(Ids) });

export const NewEvidence = body({
  source: text("source"),
  locator: text("locator"),
  content_hash: Optional(orNull(Type.String({ maxLength: 160 }))),
  summary: text("summary"),
});

export const NewHypothesis = body({ statement: text("statement") });
export const Assessment = body({ hypothesis: Id, stance: oneOf(STANCES), evidence: Ids });
export const NewIndicator = body({ value: text("indicator"), kind: Optional(oneOf(INDICATOR_KINDS)) });
export const NewTask = body({ title: text("title"), assignee: Optional(text("assignee")) });
export const TaskPatch = body({ status: Optional(oneOf(TASK_STATUSES)), assignee: Optional(orNull(text("assignee"))) });
