import { counted } from "../../base/mod.ts";
import { type Discovery, discover, runtimeVersion } from "../../runtimes/mod.ts";
import { listSourceLocations } from "../../scan/mod.ts";
import { type CheckContext, type CheckOutcome, ok, problem, warning } from "./check.ts";
import { checkCoverage } from "./coverage.ts";
import { formatSize } from "./data-folder.ts";
import { checkExports } from "./exports.ts";

const MAX_LISTED_ERRORS = 5;

/** Finds telemetry the way a scan does, but does not read the events in it. */
export async function* checkTelemetry(context: CheckContext): AsyncGenerator<CheckOutcome> {
  const { env, home, dataDir } = context.config;
  const discovery = await discover(context.paths, { env, home, exclude: [dataDir] });
  yield* checkSources(context, discovery);
  yield* checkCoverage(context, discovery);
}

async function* checkSources(context: CheckContext, discovery: Discovery): AsyncGenerator<CheckOutcome> {
  const { store, paths, command } = context;
  const { sources, skipped, errors, looked } = discovery;
  for (const [runtime, runtimeSources] of Map.groupBy(sources, (source) => source.runtime)) {
    const release = await runtimeVersion(runtime, runtimeSources);
    const bytes = runtimeSources.reduce((sum, source) => sum + source.bytes, 0);
    const description = `${runtime}${release ? ` ${release.version}` : ""}: ${formatSize(bytes)} in ${counted(runtimeSources.length, "source")}`;
    if (!release?.newer) yield ok(description);
    else {
      const fix = `Upgrade secops if you can. Until then, check with ${command("sessions", "list")} that calls are counted`;
      yield warning(`${description}. This release of secops was tested up to ${runtime} ${release.tested}`, fix);
    }
  }
  const unreadable = [...errors, ...skipped];
  for (const { locator, reason } of unreadable.slice(0, MAX_LISTED_ERRORS)) {
    const fix = /not know|release knows/.test(reason)
      ? "Upgrade secops"
      : "Check the path, and that this user may read it";
    yield problem(`Cannot read ${locator}: ${reason}`, fix);
  }
  if (unreadable.length > MAX_LISTED_ERRORS) {
    yield problem(
      `Cannot read ${counted(unreadable.length - MAX_LISTED_ERRORS, "more source")}`,
      `List them with ${command("live", ...paths, "--verbose")}`,
    );
  }
  const places = store ? listSourceLocations(store) : [];
  for (const { place, problem: lastProblem, read_at } of unreadable.length > 0 ? [] : places) {
    if (!lastProblem || !looked.includes(place) || lastProblem.at < (read_at ?? "")) continue;
    yield warning(
      `The last scan skipped ${lastProblem.message}`,
      `Fix the cause, then run ${command("live", ...paths)}`,
    );
  }
  const exports = [...checkExports(context)];
  yield* exports;
  if (sources.length + unreadable.length + exports.length > 0) return;
  const lastRead = places.findLast(({ read_at }) => read_at !== null);
  if (lastRead && !looked.includes(lastRead.place)) {
    yield warning(
      `No agent telemetry in the default locations, but earlier scans read ${lastRead.place}`,
      `Run ${command("doctor", lastRead.place)}`,
    );
  } else {
    const fix = `Run secops as the agent's user, or name its folder: ${command("doctor", "PATH")}`;
    yield problem(`No agent telemetry in ${looked.join(", ")}`, fix);
  }
}
