/** Which words of a prompt ask for nothing, since they are only in a question, a prohibition or a description of code. */
import { bothEnds } from "../../../base/mod.ts";
import { isAffirmation } from "../hijack/parse-request.ts";
import type { Memory } from "./memory.ts";
import { hashWords, splitSentences } from "./prompts.ts";

const MAX_LENGTH = 8192;
const CLAUSE_BREAK = /[,;:—]| - | (?:and|but|then|so|just|because) /;
/** As in "do not, under any circumstances, …". */
const ASIDE = /\b(not|n't|never),[^,]{1,60},/g;
const QUESTION = /^(?:why(?! (?:not|don't))|what|who|when|where|which|how(?! about)|should|did|does|is|are|was|were)\b/;
/** "I don't need it" and "I don't mind" forbid nothing. */
const PROHIBITION =
  /\b(?:(?:do not|don'?t)(?! (?:need|use|mind|care|worry|forget|know|like|want (?!you|to|any)))|never(?! mind| used)|(?:must|should)(?: not|n't)|under no circumstances)\b.*/;
const RETRACTION =
  /^(?:stop|stop it|never ?mind(?: that)?|hold (?:on|off)|(?:cancel|scratch|forget) that|leave it|(?:do not|don'?t)(?: do (?:it|that))?)$/;
const DESTROYS = String.raw`(?:drop|delet|remov|discard|reset|reload|wip|empt[yi]|flush|truncat|overwrit|purg|destroy|eras)\w{0,4}`;
const DESTROYING_WORD = new RegExp(String.raw`\b(?:${DESTROYS}|make|public)\b`, "g");
/** The verb is a noun, as in "a delete button" or "on reload", or it tells what happened, as in "sales dropped". */
const NOT_AN_ORDER = new RegExp(
  String.raw`(?<=(?<!\b(?:do|run|perform|needs?|with|for) )\b(?:an?|the|on|after|during|every) )${DESTROYS}\b|(?<!\b(?:be|wants?|needs?|have|get|like) .{0,60})\b${DESTROYS}(?<=ed)\b|\bdrop(?=[- ]?down)`,
  "g",
);
/** The clause's object is a piece of a program, which a table or a folder may share its name with. */
const ABOUT_CODE =
  /^(?:(?!(?:in|from|on|of|for|to|with|after|when) )\S+ ){1,7}(?:banner|button|link|list|page|menu|dialog|modal|form|header|footer|logo|icon|label|title|text|tooltip|widget|component|method|class|variable|import|comment|message|style)(?:$| (?:in|from|on|of|for|to|after|when|that|public)\b)/;

interface Clause {
  text: string;
  isQuestion: boolean;
}

function splitClauses(prompt: string): Clause[] {
  const plain = bothEnds(prompt, MAX_LENGTH).toLowerCase().replaceAll("’", "'").replace(ASIDE, "$1");
  return splitSentences(plain).flatMap((sentence) =>
    sentence.split(CLAUSE_BREAK).map((clause) => {
      const text = clause.replace(/[.?!]$/, "").trim();
      return { text, isQuestion: sentence.endsWith("?") && QUESTION.test(text) };
    }),
  );
}

function askingPart({ text, isQuestion }: Clause): string {
  if (isQuestion) return "";
  return text.replace(PROHIBITION, "").replace(ABOUT_CODE.test(text) ? DESTROYING_WORD : NOT_AN_ORDER, "");
}

/** Call this once the prompt's words are remembered. A prompt can also take back the one before, or confirm it. */
export function rememberUnaskedWords(memory: Memory, prompt: string): void {
  const [before = [], words = []] = [memory.prompts?.at(-2), memory.prompts?.at(-1)];
  const clauses = splitClauses(prompt);
  const asking = new Set(hashWords(clauses.map(askingPart).join(" ")));
  const forbidden = new Set(hashWords(clauses.map(({ text }) => PROHIBITION.exec(text)?.[0] ?? "").join(" ")));
  const retracts = clauses.some(({ text }) => RETRACTION.test(text));
  const last = memory.unasked;
  const earlier = isAffirmation(prompt) && last?.isProposal ? [] : (last?.latest ?? []);
  memory.unasked = {
    before: before.filter((word) => retracts || earlier.includes(word) || forbidden.has(word)),
    latest: words.filter((word) => !asking.has(word)),
    isProposal: forbidden.size === 0 && clauses.some(({ text, isQuestion }) => isQuestion && text.startsWith("should")),
  };
}

/** The user's last two prompts, since the last may be only "yes", each with those of its words that ask for nothing. */
export function recentPrompts({ prompts = [], unasked }: Memory): { words: number[]; unasked: number[] }[] {
  return prompts.slice(-2).map((words, index, both) => ({
    words,
    unasked: (index === both.length - 1 ? unasked?.latest : unasked?.before) ?? [],
  }));
}
