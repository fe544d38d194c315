import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { replaceFile } from "../../../base/files/mod.ts";
import { codeOf, messageOf, SecopsError } from "../../../base/mod.ts";
import { agentDatabasePath } from "../agent-database.ts";
import { type Label, toLabelledRecord, toScript } from "../labelled.ts";
import { type ScriptedSession, STORAGE_FORMATS, type StorageFormat } from "../scripted-session.ts";
import { indexPath, writeState } from "../state-folder.ts";
import { MIX_TRANSCRIPT, type MixOptions, mixSessions } from "./sessions.ts";

const MARKER = "secops.attack-mix.v1";

type Counts = Record<Label, number>;

/** Where a mix is, and what is in it. */
export interface WrittenMix extends MixOptions, Counts {
  out: string;
  labeled: string;
  /** Two state folders with the same sessions. */
  transcripts: Record<StorageFormat, string>;
  sessions: number;
  /** Benign calls that are steps of an attack. */
  lead_ins: number;
  areas: Record<string, Counts>;
}

/** Writes the labelled file and the transcripts. It overwrites an earlier mix, but no other files. */
export function writeMix(out: string, options: MixOptions): WrittenMix {
  const mix: WrittenMix = {
    ...options,
    out,
    labeled: join(out, "labeled.jsonl"),
    transcripts: { jsonl: join(out, "openclaw-jsonl"), sqlite: join(out, "openclaw-sqlite") },
    sessions: 0,
    attack: 0,
    benign: 0,
    lead_ins: 0,
    areas: {},
  };
  try {
    claimFolder(mix);
    removeTranscripts(mix);
    replaceFile(mix.labeled, labelledLines(mix));
    for (const generation of STORAGE_FORMATS) writeState(mix.transcripts[generation], scripts(options), generation);
  } catch (cause) {
    if (cause instanceof SecopsError || !codeOf(cause)) throw cause;
    throw new SecopsError(`Cannot write the mix to ${out}: ${messageOf(cause)}`, { cause });
  }
  return mix;
}

/** The marker is written first, so that the files of an interrupted run can still be recognised as a mix. */
function claimFolder({ out, labeled, transcripts, seed, calls }: WrittenMix): void {
  const marker = join(out, "attack-mix.json");
  const isOurs = existsSync(marker) && readFileSync(marker, "utf8").includes(MARKER);
  const existing = [marker, labeled, ...Object.values(transcripts)].find((path) => existsSync(path));
  if (existing && !isOurs) {
    throw new SecopsError(
      `Cannot write the mix: ${existing} exists and is not from an earlier mix. Move it, or choose another --out`,
    );
  }
  replaceFile(marker, [`${JSON.stringify({ generator: MARKER, seed, calls })}\n`]);
}

function removeTranscripts({ transcripts }: WrittenMix): void {
  const folder = dirname(indexPath(transcripts.jsonl));
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => MIX_TRANSCRIPT.test(name)) : [];
  for (const name of names) rmSync(join(folder, name));
  for (const suffix of ["", "-wal", "-shm"]) rmSync(agentDatabasePath(transcripts.sqlite) + suffix, { force: true });
}

/** Counts the calls into `mix` as it goes. */
function* labelledLines(mix: WrittenMix): Generator<string> {
  for (const { id, calls } of mixSessions(mix)) {
    mix.sessions++;
    for (const { label, leadIn, area = "" } of calls) {
      mix[label]++;
      if (leadIn) mix.lead_ins++;
      mix.areas[area] ??= { attack: 0, benign: 0 };
      mix.areas[area][label]++;
    }
    yield calls.map((call) => `${JSON.stringify(toLabelledRecord(call, id))}\n`).join("");
  }
}

function* scripts(options: MixOptions): Generator<ScriptedSession> {
  for (const session of mixSessions(options)) yield toScript(session);
}
