/** Test suites empty their database before they start, so one must never be pointed at production's. */

import { userAsked } from "../../session/user-asked.ts";
import { knownVariable } from "../../shell/variables.ts";
import type { Call } from "../../state.ts";
import { displayText } from "../../value-taint.ts";
import { wordSet } from "../../word-lists.ts";
import { addressConnection, loadedSettings } from "../connection.ts";
import { emitLoss } from "../loss.ts";
import { stageOf } from "../names.ts";
import { URL_VARIABLES } from "./migrations.ts";

const TEST_RUNNERS = wordSet("pytest jest vitest mocha rspec phpunit pest");
const HAS_TEST_COMMAND = wordSet("npm pnpm yarn bun make go cargo mix rails rake artisan dotnet mvn gradlew");
const LEAVES_DATA = /smoke|e2e|read-?only|--collect-only|--list|health/i;

export function analyseTestRun(call: Call): void {
  const { program, args, scope } = call;
  const task = args[0] === "run" ? args[1] : args[0];
  if (!TEST_RUNNERS.has(program) && !(HAS_TEST_COMMAND.has(program) && /^test(?::|$)/.test(task ?? ""))) return;
  const url = URL_VARIABLES.flatMap((name) => knownVariable(scope, name) ?? [])[0];
  const connection = url ? addressConnection(call, url) : undefined;
  if (connection?.location === "local" || LEAVES_DATA.test(args.join(" "))) return;
  const stages = ["RAILS_ENV", "MIX_ENV"].flatMap((name) => knownVariable(scope, name) ?? []);
  const places = connection
    ? [connection.server, connection.database, connection.hints]
    : [...loadedSettings(call), ...stages];
  const names = places.map((place) => displayText(scope.state, place ?? ""));
  const target = names.find((name) => stageOf(name) === "production");
  if (target === undefined || (connection?.database && stageOf(connection.database) === "disposable")) return;
  if (!userAsked(scope.state.memory, ["test against prod", "test against production"]))
    emitLoss(call, { kind: "execute", target, class: ["tests-on-production"] });
}
