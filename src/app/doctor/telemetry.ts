import { discover, runtimeVersion } from "../../runtimes/mod.ts";
import { listPlaces } from "../../scan/mod.ts";
import { sizeText } from "./files.ts";
import { ok, type Patient, problem, type Verdict, warning } from "./remark.ts";

const LISTED = 5;

/** Looks as a scan would, without reading on into the files. */
export async function* checkTelemetry({ config, store, paths, command }: Patient): AsyncGenerator<Verdict> {
  const { env, home, dataDir } = config;
  const { sources, skipped, errors, looked } = await discover(paths, { env, home, exclude: [dataDir] });
  for (const [runtime, own] of Map.groupBy(sources, (source) => source.runtime)) {
    const release = await runtimeVersion(runtime, own);
    const bytes = own.reduce((sum, source) => sum + source.bytes, 0);
    const found = `${runtime}${release ? ` ${release.version}` : ""}: ${sizeText(bytes)}. Sources: ${own.length}`;
    if (!release?.newer) yield ok(found);
    else {
      const fix = `Upgrade secops if you can. Until then, check with ${command("sessions", "list")} that calls are counted`;
      yield warning(`${found}. This release was tested up to ${release.tested}`, fix);
    }
  }
  const faults = [...errors, ...skipped];
  for (const { locator, reason } of faults.slice(0, LISTED)) {
    const fix = /does not know/.test(reason) ? "Upgrade secops" : "Check the path, and that this user may read it";
    yield problem(`Cannot read ${locator}: ${reason}`, fix);
  }
  if (faults.length > LISTED) {
    yield problem(
      `More that cannot be read: ${faults.length - LISTED}`,
      `List them with ${command("live", ...paths, "--verbose")}`,
    );
  }
  const places = store ? listPlaces(store) : [];
  for (const { place, problem: last, read_at } of faults.length > 0 ? [] : places) {
    if (!last || !looked.includes(place) || last.at < (read_at ?? "")) continue;
    yield warning(`The last scan skipped ${last.message}`, `Mend that, and run ${command("live", ...paths)}`);
  }
  if (sources.length + faults.length > 0) return;
  const named = places.findLast(({ read_at }) => read_at !== null);
  if (named && !looked.includes(named.place)) {
    yield warning(
      `None in the usual places, but scans have read ${named.place}`,
      `Run ${command("doctor", named.place)}`,
    );
  } else {
    const fix = `Run secops as the agent's user, or name its folder: ${command("doctor", "PATH")}`;
    yield problem(`No agent telemetry in ${looked.join(", ")}`, fix);
  }
}
