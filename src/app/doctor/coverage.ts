import { counted } from "../../base/mod.ts";
import type { Discovery } from "../../runtimes/mod.ts";
import { describeUnwatched, listUnwatched, readCoverage } from "../../scan/mod.ts";
import { type CheckContext, type CheckOutcome, ok, warning } from "./check.ts";

/** What is on the machine and is not read, and what scans have read and not understood. */
export function* checkCoverage({ store, paths, command }: CheckContext, discovery: Discovery): Generator<CheckOutcome> {
  const findTranscripts =
    paths.length > 0
      ? `Scan the default locations too: ${command("live")}`
      : `If it has been used, name the folder of its transcripts: ${command("live", "PATH")}`;
  for (const agent of listUnwatched(store, discovery)) {
    yield warning(
      describeUnwatched(agent),
      agent.runtime === null ? "Review what it does by other means" : findTranscripts,
    );
  }
  if (!store) return;
  const { unknown_records, unanalysed_calls } = readCoverage(store);
  for (const { language, count } of unanalysed_calls) {
    const message = `Scans have read ${counted(count, "call")} in ${language}, which is not analysed`;
    yield warning(message, `Read them yourself: ${command("sessions", "list")}`);
  }
  for (const { runtime, type, count, holds_call } of unknown_records) {
    const message = `Scans have passed over ${counted(count, `${runtime} record`)} of the unknown type "${type}"`;
    yield holds_call
      ? warning(`${message}, which seems to hold a tool call`, "Upgrade secops")
      : ok(`${message}, which shows no tool call`);
  }
}
