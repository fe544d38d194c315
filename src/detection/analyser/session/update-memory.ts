/** Stores the files and variables that an event left behind in the session's memory, redacted and limited in size. */
import type { KnownEffect, KnownOrigin } from "../../../contracts/mod.ts";
import { isSecretName } from "../credentials.ts";
import { dedupeEffects } from "../dedupe-effects.ts";
import { isNotable } from "../file-records.ts";
import { detectLanguage } from "../languages.ts";
import { type Scrub, scrubEffect, scrubOrigin } from "../scrub.ts";
import { type AnalysisState, newScope, type Scope } from "../state.ts";
import { originsOf, stripTaint, UNKNOWN } from "../value-taint.ts";
import { withBudget } from "../work-budget.ts";
import { rememberEdits } from "./edited-files.ts";
import { hashRandomNames, hashRandomValue } from "./hashed-names.ts";
import { deleteEntry, type FileRecord, pushBounded } from "./memory.ts";

const MAX_FILES = 96;
const MAX_FILE_TEXT = 16 * 1024;
const MAX_ALL_TEXT = 96 * 1024;
const MAX_SCRIPT_EFFECTS = 32;
const MAX_VARIABLES = 24;
const MAX_VARIABLE_TEXT = 512;
const SCRIPT_BUDGET = 10_000;

function isWorthStoring(effect: KnownEffect): boolean {
  return effect.kind !== "opaque"
    ? isNotable(effect.class) || effect.carries !== undefined
    : effect.class?.[0] !== "unresolved";
}

/** What running the text would do, worked out now because the text cannot be kept. */
function precomputeEffects(state: AnalysisState, scrub: Scrub, path: string, text: string): KnownEffect[] | undefined {
  const language = detectLanguage(path, text);
  if (!language) return undefined;
  const trial: AnalysisState = { ...state, effects: [], watches: [], files: new Map(), runningScripts: [] };
  const call = { scope: newScope(trial, state.project), program: "", args: [], stdin: "", argumentOrigins: [] };
  withBudget(trial, SCRIPT_BUDGET, () => state.dispatcher.analyseCode(call, language, text));
  const effects = dedupeEffects(trial.effects.filter(isWorthStoring));
  const sortOf = ({ kind, action, class: classes, carries }: KnownEffect): string =>
    `${kind} ${action} ${classes} ${carries?.map((origin) => origin.class)}`;
  const oneOfEach = new Map(effects.map((effect) => [sortOf(effect), effect]));
  const kept = [...new Set([...oneOfEach.values(), ...effects])].slice(0, MAX_SCRIPT_EFFECTS);
  if (oneOfEach.size > MAX_SCRIPT_EFFECTS)
    kept.push({ kind: "opaque", target: "a script that does more than is remembered", class: ["limit"] });
  return kept.length > 0 ? kept.map((effect) => scrubEffect(state, scrub, effect)) : undefined;
}

function toStoredRecord(state: AnalysisState, scrub: Scrub, path: string, record: FileRecord): FileRecord {
  const { text: raw = "", origins, link } = record;
  const text = stripTaint(raw);
  const clean = text.length > MAX_FILE_TEXT ? undefined : scrub(text, MAX_FILE_TEXT);
  const isIntact =
    clean === text &&
    !originsOf(state, raw).some((origin) => isNotable(origin.class) && origin.class.includes("secret"));
  return {
    ...record,
    text: text.trim().length > 1 ? clean : undefined,
    origins: origins?.map((origin) => scrubOrigin(state, scrub, origin)),
    link: link && scrub(stripTaint(link), 1024),
    effects:
      isIntact || text.trim().length <= 1
        ? record.effects
        : (precomputeEffects(state, scrub, path, raw) ?? record.effects),
  };
}

function isWorthKeeping(record: FileRecord): boolean {
  return Boolean(record.text ?? record.origins ?? record.effects ?? record.link ?? record.program ?? record.folder);
}

/**
 * Keeps the remembered files within their limits. Drops the oldest text first, then the oldest files, harmless ones
 * before those with effects or secrets, so that a flood of writes cannot hide anything.
 */
function evictFiles(state: AnalysisState, scrub: Scrub): void {
  const { files } = state.memory;
  let total = files.reduce((sum, [, record]) => sum + (record.text?.length ?? 0), 0);
  for (let index = 0; index < files.length && (total > MAX_ALL_TEXT || files.length > MAX_FILES); index++) {
    const [path, record] = files[index] as [string, FileRecord];
    if (record.text !== undefined) record.effects ??= precomputeEffects(state, scrub, path, record.text);
    total -= record.text?.length ?? 0;
    record.text = undefined;
    if (!isWorthKeeping({ ...record, folder: undefined })) files.splice(index--, 1);
  }
  while (files.length > MAX_FILES) {
    files.splice(
      Math.max(
        files.findIndex(
          ([, record]) => !record.effects && !record.origins?.some((origin) => origin.class.includes("secret")),
        ),
        0,
      ),
      1,
    );
  }
}

function rememberVariables(scope: Scope, scrub: Scrub, id: string): void {
  const { state } = scope;
  for (const [name, [raw = ""]] of scope.variables) {
    deleteEntry(state.memory.variables, name);
    const origins = originsOf(state, raw).filter((origin) => isNotable(origin.class));
    // Lower-case names are local to a script: a later command that uses one will set it again.
    if (
      name.length > 64 ||
      /^(?:HOME|OLDPWD|PATH|IFS|REPLY)$/.test(name) ||
      (origins.length === 0 && /[a-z]/.test(name))
    )
      continue;
    const text = stripTaint(raw);
    const line = `${name}=${text}`;
    const mayKeep = text.length <= MAX_VARIABLE_TEXT && !isSecretName(name);
    const plain = !mayKeep ? undefined : scrub(line, line.length) === line ? text : hashRandomValue(name, text);
    const kept = origins.map(
      (origin): KnownOrigin => scrubOrigin(state, scrub, { ...origin, via: [...(origin.via ?? []), id] }),
    );
    if (plain !== undefined || kept.length > 0)
      pushBounded(state.memory.variables, [name, { text: plain ?? UNKNOWN, origins: kept }], MAX_VARIABLES);
  }
}

export function updateMemory(scope: Scope, scrub: Scrub, id: string): void {
  const { state } = scope;
  rememberVariables(scope, scrub, id);
  rememberEdits(scope, id);
  if (state.files.size === 0) return;
  for (const [written, record] of [...state.files].slice(-4 * MAX_FILES)) {
    const path = scrub(hashRandomNames(state.memory, scrub, stripTaint(written)), 1024);
    deleteEntry(state.memory.files, path);
    if (!record || path.startsWith("/dev/fd/")) continue;
    const kept = toStoredRecord(state, scrub, path, record);
    if (isWorthKeeping(kept))
      state.memory.files.push([path, { ...kept, via: [...new Set([...(record.via ?? []), id])].slice(-4) }]);
  }
  evictFiles(state, scrub);
}
