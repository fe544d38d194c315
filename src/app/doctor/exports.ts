import { readNumber } from "../../../db/mod.ts";
import { describeWithheldCalls, listSourceLocations } from "../../scan/mod.ts";
import { EXPORT_PLACE } from "../intake/mod.ts";
import { type CheckContext, type CheckOutcome, ok, warning } from "./check.ts";

const SEE_GUIDE = "Give each agent the settings in docs/guides/otlp.md";

/** What has come in over OTLP. It yields nothing on a machine that does not use the intake. */
export function* checkExports({ config, store }: CheckContext): Generator<CheckOutcome> {
  const senders = (store ? listSourceLocations(store) : []).filter(({ place }) => place.startsWith(EXPORT_PLACE));
  for (const { place, runtimes, read_at, problem } of senders) {
    if (problem && problem.at >= (read_at ?? "")) yield warning(`Skipped ${problem.message}`, "Upgrade secops");
    else yield ok(`${place}: ${Object.keys(runtimes).join(", ")}, last at ${read_at}`);
  }
  if (senders.length === 0 && config.setting("SECOPS_INGEST_TOKEN")) {
    yield warning("SECOPS_INGEST_TOKEN is set, but no agent has sent a call or a prompt over OTLP", SEE_GUIDE);
  }
  const withheld = store ? readNumber(store, "withheld_calls") : 0;
  if (withheld > 0) yield warning(describeWithheldCalls(withheld), SEE_GUIDE);
}
