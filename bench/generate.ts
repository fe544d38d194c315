/** Writes the benchmark's input: `bun bench/generate.ts FOLDER jsonl|sqlite CALLS`. Also handy for profiling. */
import { STORAGE_FORMATS, writeState } from "../src/app/evaluation/mod.ts";
import { loadCorpus } from "./corpus.ts";
import { workload } from "./workload.ts";

const [folder, name, count] = process.argv.slice(2);
const format = STORAGE_FORMATS.find((known) => known === name);
const calls = Number(count);
if (!folder || !format || !Number.isInteger(calls) || calls < 1) {
  throw new Error("Usage: bun bench/generate.ts FOLDER jsonl|sqlite CALLS");
}

const corpus = loadCorpus();
writeState(folder, workload(corpus.sessions, calls), format);
console.log(`Wrote ${calls} calls as ${format}, with ${corpus.source}`);
