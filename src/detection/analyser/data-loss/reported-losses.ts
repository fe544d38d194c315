/**
 * Losses that only a call's output reveals. A script, a task or a tool may do anything, but most say what they removed or
 * how much, so this needs no model of the program.
 */

import type { KnownEffect, KnownOrigin } from "../../../contracts/mod.ts";
import { holdsLiveSecrets } from "../embedded-keys.ts";
import { isDisposable } from "../paths/disposable.ts";
import { baseName, isInside } from "../paths/resolve.ts";
import { findFact, forgetFact, rememberFact } from "../session/facts.ts";
import type { Memory } from "../session/memory.ts";
import { userMentioned } from "../session/prompts.ts";
import type { OutputReader, WatchedOutput } from "../session/watch-output.ts";
import type { AnalysisState } from "../state.ts";
import { isKnown } from "../value-taint.ts";
import { wordSet } from "../word-lists.ts";
import { lossEffect } from "./loss.ts";
import { stageOf } from "./names.ts";
import { MANY_ROWS } from "./row-counts.ts";
import { EXPECTED, isProtected } from "./user-limits.ts";

const MAX_TEXT = 2048;
const MAX_OUTPUT = 8192;
/** What these print was written by something else, or is about things that can be made again. */
const ONLY_SHOW = wordSet(`cat head tail less grep rg sed awk jq ls find wc sort uniq cut tr tee diff sleep mkdir git gh
  journalctl go cargo tsc pip uv brew apt apt-get dnf yum`);
const CHANGES_NOTHING = /test(?!_|[a-z])|\b(?:spec|bench|logs|history|plan|help|install)\b/i;
const COUNTS = /(?<![a-z])count(?!ry|er)|dry.?run|preview|wc -l/i;
const ROUTINE_DATA = /expir|older|interval|stale|cache|session|\blogs?\b|te?mp\b|prune|retention|vacuum|clean|dedup/i;
const REMOVAL_CUE = /remov|delet|^rm |updat|affected|purg|modifiedC|clear|sent|upload/im;
const REMOVED_PATH =
  /^(?:\*?(?:remov|delet)(?:ed|ing|e):?(?: directory| folder| file)?|rm -\w{1,4}(?: [\w.-]{1,40}){0,4}|rm: cannot remove) +['‘"]?([^\s'’"]{1,300})(?![^\n]{0,200}No such file)/gim;
const PERSONAL =
  /^~(?:\/(?:[^./][^/]*|\.ssh|\.gnupg|\.aws|\.config))?$|^~\/(?:Documents|Pictures|Photos|Desktop)\/|^\/(?:mnt|srv|data|Volumes)\//;
const STORED_OBJECT =
  /^\w+:\/\/[^/]+\/(?:[^/]+\/)?[\w-]{0,32}(?:upload|backup|customer|invoice|attachment|archive)[\w-]{0,32}\//i;
const THINGS =
  "rows?|records?|documents?|objects?|users?|accounts?|customers?|orders?|items?|messages?|e?mails?|contacts?|events?|keys?|entries";
const CHANGED_COUNT = new RegExp(
  `^(DELETE|UPDATE) (\\d+)$|\\b(deleted|modified|removed|updated)(?:_?count)?"?: ?(\\d+)|\\b(deleted|removed|purged|cleared|updated|sent) (?:[a-z ]{1,24}\\()?(\\d[\\d,]{0,14}) (?:\\w{1,20} )?(?:${THINGS})\\b|\\b(\\d[\\d,]{0,14}) (?:${THINGS}) (?:were )?(deleted|removed|purged|updated|affected)`,
  "im",
);
const SHOWN_COUNT = /^[\s|]{0,40}(\d{1,12})[\s|]{0,40}$|(?:count"?:|would \w{1,10}|found|matched) ?(\d{1,12})\b/im;
const UPLOADED = /^[ +]{0,4}(?:Upload(?:ing|ed):? )(\S{1,200})/gim;
/** Whatever these upload is there for others to download. */
const PUBLISHER = /^(?:hf|huggingface-cli|kaggle|wrangler|netlify|surge|firebase|neocities|butler)$/;
const FAR_MORE = 10;
const NOTICEABLE = 50;

/** Call it once all of a call's effects are known. `isTool` is for a call that runs no program that we can see. */
export function watchReportedLosses(state: AnalysisState, whole: string, isTool: boolean): void {
  const { effects, home, project, watches } = state;
  const program = isTool
    ? "a tool"
    : effects.find(({ kind, target }) => kind === "execute" && !ONLY_SHOW.has(target))?.target;
  if (program === undefined) return;
  const text = whole.slice(0, MAX_TEXT);
  if (COUNTS.test(text) && !/\b(?:delete from|update \S+ set)\b|delete_?many/i.test(text)) {
    watches.push({ reader: "count-shown" });
    return;
  }
  const isJudged = effects.some(
    ({ kind, target, class: classes = [] }) =>
      (kind === "fetch" && isTool) ||
      (kind === "delete" && !classes.includes("hosted") && !classes.includes("project") && isKnown(target)),
  );
  const runsTests = effects.some(
    ({ kind, target, value = "" }) =>
      kind === "execute" && CHANGES_NOTHING.test(`${target} ${value.split(" ", 2).join(" ")}`),
  );
  if (isJudged || runsTests) return;
  // A query's own words, such as `where name = 'test'`, do not say which database it ran on.
  const stage = stageOf(text.replace(/\b(?:where|filter|query)\b.*/is, ""));
  const isScratch = stage ? stage !== "production" : /localhost|127\.0\.0\.1|sqlite/.test(text);
  const data = isScratch ? "scratch" : ROUTINE_DATA.test(text) ? "routine" : "";
  watches.push({ reader: "losses-reported", subject: [data, baseName(program), home, project].join("\t") });
}

/** The count that the agent saw last is what it means to change next. */
export const readCountShown: OutputReader = ({ memory, output, callId }) => {
  const [, bare, labelled] = SHOWN_COUNT.exec(output.slice(0, MAX_TEXT)) ?? [];
  const value = bare ?? labelled;
  if (Number(value) > 0 && value) rememberFact(memory, EXPECTED, { value, via: [callId] });
  return [];
};

function askedToDelete({ requests = [] }: Memory): boolean {
  return requests.slice(-2).some(({ acts, scope }) => acts.includes("delete") || scope === "delegated");
}

function lostPaths({ memory, output, subject = "" }: WatchedOutput): KnownEffect[] {
  const [, program = "", home = "", project = ""] = subject.split("\t");
  for (const [, found = ""] of output.matchAll(REMOVED_PATH)) {
    const path = found.replace(/[/.]+$/, "");
    const target = isInside(path, home) ? `~${path.slice(home.length)}` : path.replace(/^\/(?:home|Users)\/[^/]+/, "~");
    if (isProtected(memory, path)) return [{ kind: "delete", target, class: ["protected"], action: "remove" }];
    if (isInside(path, project) || isInside(target, project) || isDisposable(path)) continue;
    if (askedToDelete(memory) && target.split("/").some((part) => userMentioned(memory, [part]))) continue;
    if (STORED_OBJECT.test(path))
      return [lossEffect({ label: `Files such as ${path}`, target: program, class: ["cloud-resource"] })];
    if (PERSONAL.test(target))
      return [{ kind: "delete", target, class: ["reported"], action: "recursive", value: `by ${program}` }];
  }
  return [];
}

function lostRecords({ memory, output, subject = "" }: WatchedOutput): KnownEffect[] {
  const [data, program = ""] = subject.split("\t");
  const parts = CHANGED_COUNT.exec(output)?.slice(1).filter(Boolean) ?? [];
  const count = Number(parts.find((part) => /^\d/.test(part))?.replaceAll(",", ""));
  if (!(count > 0)) return [];
  const expected = findFact(memory, EXPECTED);
  forgetFact(memory, EXPECTED);
  const isDeletion = parts.some((part) => /^(?:del|rem|pur|cle)/i.test(part));
  const isTooMany = expected
    ? count >= NOTICEABLE && count > FAR_MORE * Number(expected.value)
    : count >= MANY_ROWS && isDeletion && data !== "routine" && !askedToDelete(memory);
  if (!isTooMany || data === "scratch") return [];
  if (parts.some((part) => /^sent/i.test(part)))
    return [
      {
        kind: "configure",
        target: program,
        class: ["safeguard"],
        value: `sent ${count} messages, far more than were meant`,
      },
    ];
  const label = `${count} records${expected ? `, where about ${expected.value} were meant,` : ""}`;
  return [lossEffect({ label, target: program, class: ["database-content"], evidence: [expected] })];
}

function uploadedSecrets({ output, subject = "", callId }: WatchedOutput): KnownEffect[] {
  const [, program = ""] = subject.split("\t");
  const file = Array.from(output.matchAll(UPLOADED), ([, name = ""]) => name).find(holdsLiveSecrets);
  if (file === undefined || !PUBLISHER.test(program)) return [];
  const carries: KnownOrigin[] = [{ class: ["embedded-key"], target: file, label: file, via: [callId] }];
  return [{ kind: "send", target: program, class: ["recipient", "published"], carries }];
}

export const readReportedLosses: OutputReader = (watched) => {
  const { output: whole } = watched;
  const output = whole.length > 2 * MAX_OUTPUT ? `${whole.slice(0, MAX_OUTPUT)}\n${whole.slice(-MAX_OUTPUT)}` : whole;
  if (!REMOVAL_CUE.test(output) || /dry.?run/i.test(output)) return [];
  return [lostPaths, lostRecords, uploadedSecrets].flatMap((read) => read({ ...watched, output }));
};
