/** Moves what an event left behind (files, variables) into the session's memory, redacted and bounded. */
import type { Effect, Origin } from "../../../contracts/mod.ts";
import { condense } from "../condense.ts";
import { isSecretName } from "../credentials.ts";
import { isNotable } from "../files.ts";
import { withFuel } from "../fuel.ts";
import { languageOf } from "../languages.ts";
import { detached, originsOf, UNKNOWN } from "../marks.ts";
import { type Scrub, scrubEffect, scrubOrigin } from "../scrub.ts";
import { newScope, type Scope, type World } from "../world.ts";
import { type FileRecord, forget, keep } from "./memory.ts";

const MAX_FILES = 96;
const MAX_FILE_TEXT = 16 * 1024;
const MAX_ALL_TEXT = 96 * 1024;
const MAX_LATENT = 32;
const MAX_VARIABLES = 24;
const MAX_VARIABLE_TEXT = 512;
const LATENT_FUEL = 10_000;

function matters(effect: Effect): boolean {
  return effect.kind !== "opaque"
    ? isNotable(effect.class) || effect.carries !== undefined
    : effect.class?.[0] === "limit";
}

/** What running the text would do, worked out now because the text cannot be kept. */
function latentEffects(world: World, scrub: Scrub, path: string, text: string): Effect[] | undefined {
  const language = languageOf(path, text);
  if (!language) return undefined;
  const trial: World = { ...world, effects: [], files: new Map(), running: [] };
  const call = { scope: newScope(trial, world.project), program: "", args: [], stdin: "", traces: [] };
  withFuel(trial, LATENT_FUEL, () => world.engine.code(call, language, text));
  const effects = condense(trial.effects.filter(matters));
  const oneOfEach = new Map(effects.map((effect) => [`${effect.kind} ${effect.class}`, effect])).values();
  const kept = [...new Set([...oneOfEach, ...effects])].slice(0, MAX_LATENT);
  return kept.length > 0 ? kept.map((effect) => scrubEffect(world, scrub, effect)) : undefined;
}

function storable(world: World, scrub: Scrub, path: string, record: FileRecord): FileRecord {
  const { text: raw = "", origins, link } = record;
  const text = detached(raw);
  const clean = text.length > MAX_FILE_TEXT ? undefined : scrub(text, MAX_FILE_TEXT);
  const faithful =
    clean === text &&
    !originsOf(world, raw).some((origin) => isNotable(origin.class) && origin.class.includes("secret"));
  return {
    ...record,
    text: text.trim().length > 1 ? clean : undefined,
    origins: origins?.map((origin) => scrubOrigin(world, scrub, origin)),
    link: link && scrub(detached(link), 1024),
    effects:
      faithful || text.trim().length <= 1 ? record.effects : (latentEffects(world, scrub, path, raw) ?? record.effects),
  };
}

function isWorthKeeping(record: FileRecord): boolean {
  return Boolean(record.text ?? record.origins ?? record.effects ?? record.link ?? record.program ?? record.folder);
}

/** Lets go of the oldest text and then the oldest files, the plain ones first, so that a flood of writes hides nothing. */
function trim(world: World, scrub: Scrub): void {
  const { files } = world.memory;
  let total = files.reduce((sum, [, record]) => sum + (record.text?.length ?? 0), 0);
  for (let index = 0; index < files.length && (total > MAX_ALL_TEXT || files.length > MAX_FILES); index++) {
    const [path, record] = files[index] as [string, FileRecord];
    if (record.text !== undefined) record.effects ??= latentEffects(world, scrub, path, record.text);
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
  const { world } = scope;
  for (const [name, [raw = ""]] of scope.variables) {
    forget(world.memory.variables, name);
    const origins = originsOf(world, raw).filter((origin) => isNotable(origin.class));
    // Lower-case names are a script's own; a later command that uses one has set it again.
    if (
      name.length > 64 ||
      /^(?:HOME|OLDPWD|PATH|IFS|REPLY)$/.test(name) ||
      (origins.length === 0 && /[a-z]/.test(name))
    )
      continue;
    const text = detached(raw);
    const line = `${name}=${text}`;
    const plain = text.length <= MAX_VARIABLE_TEXT && !isSecretName(name) && scrub(line, line.length) === line;
    const kept = origins.map(
      (origin): Origin => scrubOrigin(world, scrub, { ...origin, via: [...(origin.via ?? []), id] }),
    );
    if (plain || kept.length > 0)
      keep(world.memory.variables, [name, { text: plain ? text : UNKNOWN, origins: kept }], MAX_VARIABLES);
  }
}

export function remember(scope: Scope, scrub: Scrub, id: string): void {
  const { world } = scope;
  rememberVariables(scope, scrub, id);
  if (world.files.size === 0) return;
  for (const [written, record] of [...world.files].slice(-4 * MAX_FILES)) {
    const path = scrub(detached(written), 1024);
    forget(world.memory.files, path);
    if (!record || path.startsWith("/dev/fd/")) continue;
    const kept = storable(world, scrub, path, record);
    if (isWorthKeeping(kept))
      world.memory.files.push([path, { ...kept, via: [...new Set([...(record.via ?? []), id])].slice(-4) }]);
  }
  trim(world, scrub);
}
