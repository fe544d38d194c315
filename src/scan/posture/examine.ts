/** Reads and analyses one item. */
import { closeSync, openSync, readSync } from "node:fs";
import { extname, relative } from "node:path";
import { decodeText, describeFileError, readFileWithin } from "../../base/files/mod.ts";
import { collectGarbageIfLarge } from "../../base/memory/mod.ts";
import { codeOf } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import type { KnownEffect, Skip } from "../../contracts/mod.ts";
import {
  analyseItem,
  type ItemAnalysis,
  type ItemFile,
  NOT_ANALYSED,
} from "../../detection/analyser/configured/mod.ts";
import { type ConfiguredItem, RUNTIME_PROFILES, redactArgv } from "../../runtimes/mod.ts";
import { type DefinitionHash, hashOf, maskedWords, rawDefinition } from "./definition.ts";
import { type ItemFiles, MAX_FILES } from "./item-files.ts";

const MAX_FILE_MIB = 1;

export interface Examination extends Omit<ItemAnalysis, "incomplete"> {
  digest: string;
  effectsDigest: string;
  /** What it could not read or analyse. */
  skipped: Skip[];
  /** Some of that may be readable later. */
  isPartial: boolean;
}

function hasShebang(path: string): boolean {
  const start = Buffer.alloc(2);
  const file = openSync(path, "r");
  try {
    readSync(file, start);
    return start.toString() === "#!";
  } finally {
    closeSync(file);
  }
}

/** Of settings we keep no variable's value at all, even one that is too short to be masked wherever it stands. */
function maskArguments(effect: KnownEffect): KnownEffect {
  return effect.value === undefined ? effect : { ...effect, value: redactArgv(effect.value.split(" ")) };
}

export function examine(item: ConfiguredItem, found: ItemFiles, definition: DefinitionHash): Examination {
  const { prompt, ...raw } = rawDefinition(item);
  const { file, home, project } = item;
  const skipped = Array.from(found.unread, ([locator, reason]): Skip => ({ locator, reason }));
  let isPartial = skipped.length > 0;
  let isTooLarge = false;
  const hashes = [definition.hash];

  function* readFiles(): Generator<ItemFile> {
    if (prompt) yield { path: file, text: prompt, role: "text" };
    for (const { path, role } of found.files) {
      let text: string;
      try {
        if (role === "script" && extname(path) === "" && !(Bun.file(path).size > 2 && hasShebang(path))) continue;
        text = decodeText(readFileWithin(path, { maxMib: MAX_FILE_MIB }));
      } catch (error) {
        skipped.push({ locator: path, reason: describeFileError(error) });
        if (codeOf(error) !== "") isPartial = true;
        else if (role === "skill") isTooLarge = true;
        continue;
      }
      hashes.push(
        hashOf(item.kind === "skill" && relative(item.folder, path), redact(text).replace(/\s+/g, " ").trim()),
      );
      yield { path, text, role };
      collectGarbageIfLarge();
    }
  }

  const { lines, incomplete, ...analysis } = analyseItem(
    { ...raw, file, home, project, masked: definition.isMasked ? maskedWords(item) : [], files: readFiles() },
    RUNTIME_PROFILES,
  );
  const effects = definition.isMasked ? analysis.effects.map(maskArguments) : analysis.effects;
  if (isTooLarge) effects.push(NOT_ANALYSED);
  for (const locator of incomplete) skipped.push({ locator, reason: "it is too long or complex to be analysed whole" });
  if (found.isCut) skipped.push({ locator: file, reason: `its folder has over ${MAX_FILES} files, or is too deep` });
  return { effects, lines, digest: hashOf(hashes), effectsDigest: hashOf(effects), skipped, isPartial };
}
