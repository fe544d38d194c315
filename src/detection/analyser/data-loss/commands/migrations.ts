/** ORMs and migration tools. Each has a command that empties the database that its settings name. */

import { flagValue, flagValues, parseArgs } from "../../programs/args.ts";
import { watchOutput } from "../../session/watch-output.ts";
import type { Call, Language } from "../../state.ts";
import { addressConnection, type Connection, DATABASE_URL, variableConnection } from "../connection.ts";
import { destroyData, runQuery } from "../databases.ts";
import { isDryRun, SCOPE_FLAGS, scopeHints } from "./flags.ts";

interface MigrationTool {
  /** Tested on its arguments, with a space before and after each. */
  resets: RegExp;
  /** Unless it is told otherwise, it uses the development database. */
  defaultsToLocal?: boolean;
  /** Its output says which database it used. */
  namesItsDatabase?: boolean;
  /** The command that runs code inside the application. */
  console?: [command: RegExp, language: Language];
}

export const URL_VARIABLES =
  "DATABASE_URL DB_URL POSTGRES_URL SQLALCHEMY_DATABASE_URI MONGODB_URI MONGO_URL DB_HOST DB_CONNECTION".split(" ");
const URL_FLAGS = "--url --db-url --database-url --connection -url -database";
const VALUE_FLAGS = `${URL_FLAGS} ${SCOPE_FLAGS} -e -c --command --execute --database --env-file`;
/** A task or script that is named for it, such as `db:reset` or `reset-db`. */
const RESET_TASK =
  / (?:\w{1,20}[:_-])?(?:(?:db|database|prisma|migrate)[:_.-](?:reset|drop|wipe|nuke|fresh)|(?:reset|drop|wipe|nuke)[:_-](?:db|database))\S{0,40} /;

const TOOLS: Record<string, MigrationTool> = {
  prisma: {
    resets: / migrate reset | db push (?:.* )?--(?:force-reset|accept-data-loss) /,
    namesItsDatabase: true,
  },
  "drizzle-kit": { resets: / push\S* (?:.* )?--force / },
  "rails rake": {
    resets:
      / db:(?:drop|reset|purge|truncate_all|schema:load|structure:load|migrate:reset|seed:replant)(?::\w+)? | db:migrate VERSION=0 /,
    defaultsToLocal: true,
    console: [/^(?:runner|r)$/, "ruby"],
  },
  artisan: { resets: / (?:migrate:(?:fresh|refresh|reset)|db:wipe) /, console: [/^tinker$/, "php"] },
  "manage.py django-admin": {
    resets: /^ (?:flush|reset_db|reset_schema) |^ migrate \w+ zero /,
    console: [/^shell/, "python"],
  },
  "alembic flask": { resets: / downgrade base | (?:drop|reset)[_-](?:db|all) /, namesItsDatabase: true },
  "sequelize sequelize-cli": { resets: / db:(?:drop|migrate:undo:all) /, defaultsToLocal: true },
  knex: { resets: / migrate:rollback (?:.* )?--all /, defaultsToLocal: true },
  "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm": {
    resets: / (?:schema:(?:drop|fresh)|migration:fresh) /,
  },
  mix: { resets: / ecto\.(?:drop|reset) | ecto\.rollback --all /, defaultsToLocal: true },
  console: { resets: / doctrine:(?:database:drop|schema:drop|fixtures:load(?!.* --append)) /, defaultsToLocal: true },
  "flyway liquibase": { resets: / (?:clean|drop-?[aA]ll) /, namesItsDatabase: true },
  "mvn mvnw gradle gradlew": { resets: / (?:flyway:clean|flywayClean|liquibase:dropAll) /, namesItsDatabase: true },
  "dotnet dotnet-ef": { resets: / database (?:drop|update 0) / },
  "diesel sqlx": { resets: / (?:database|db) (?:drop|reset) / },
  "dbmate goose migrate atlas": { resets: / (?:drop|reset|down -all|down-to 0|schema clean) / },
  wp: { resets: / db (?:reset|drop|clean) | site empty / },
  drush: { resets: / (?:sql[:-]drop|site[:-]install|si) / },
  supabase: { resets: / db reset /, defaultsToLocal: true },
  convex: { resets: / import (?:.* )?--replace(?:-all)? /, defaultsToLocal: true },
  "npm pnpm yarn bun make just task": {
    resets: new RegExp(`${RESET_TASK.source}| db:push (?:-- )?--(?:force|accept-data-loss)`),
    defaultsToLocal: true,
  },
};

function findConnection(call: Call, tool: MigrationTool, line: string): Connection {
  const args = parseArgs(call.args, VALUE_FLAGS, { singleDash: true });
  const url = flagValue(args, URL_FLAGS) ?? DATABASE_URL.exec(line)?.[0];
  const assigned = args.operands.filter((operand) => /^[A-Z_]*ENV=/.test(operand));
  const hints = [scopeHints(args, "-e --database --env-file"), ...assigned, RESET_TASK.exec(line)?.[0] ?? ""].join(" ");
  if (line.includes(" --prod ")) return { location: "remote", server: "the production deployment", hints };
  if (url !== undefined) return { ...addressConnection(call, url), hints };
  if (/ --(?:linked|remote) /.test(line)) return { location: "remote", server: "the linked project", hints };
  if (call.program === "supabase" || line.includes(" --local ")) return { location: "local" };
  const found = variableConnection(call, URL_VARIABLES) ?? { location: tool.defaultsToLocal ? "local" : "unknown" };
  return { ...found, hints: `${hints} ${found.hints ?? ""}` };
}

function runConsole(call: Call, language: Language): void {
  const args = parseArgs(call.args, VALUE_FLAGS);
  const [source = call.stdin] = [...flagValues(args, "-c --command --execute"), ...args.operands.slice(1)];
  const reachedBy = call.scope.reachedBy ?? { name: scopeHints(args, "-e"), isRemote: false };
  const scope = { ...call.scope, reachedBy, depth: call.scope.depth + 1 };
  scope.state.dispatcher.analyseCode({ ...call, scope, stdin: "" }, language, source);
}

function migrationTool(tool: MigrationTool): (call: Call) => void {
  return (call) => {
    const line = ` ${call.args.map((arg) => arg.slice(0, 256)).join(" ")} `;
    if (tool.console?.[0].test(call.args[0] ?? "")) runConsole(call, tool.console[1]);
    else if (/^ (?:db execute|db query|dbshell|dbconsole) /.test(line))
      runQuery(call, `${call.stdin};${call.args[2] ?? ""}`, findConnection(call, tool, line));
    else if (tool.resets.test(line) && !isDryRun(call.args))
      destroyData(call, { extent: "database", name: "", label: "" }, findConnection(call, tool, line), tool);
    else if (call.program === "prisma" && !call.scope.reachedBy && !call.scope.variables.has("DATABASE_URL"))
      watchOutput(call, { reader: "database-named" });
  };
}

export const MIGRATION_TOOLS: Record<string, (call: Call) => void> = Object.fromEntries(
  Object.entries(TOOLS).map(([names, tool]) => [names, migrationTool(tool)]),
);
