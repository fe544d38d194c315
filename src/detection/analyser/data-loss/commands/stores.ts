/** Commands that destroy what cannot be made again, and that do not read as a verb and a noun. */

import type { KnownEffect } from "../../../../contracts/mod.ts";
import { isSessionsOwn } from "../../deletion.ts";
import { pathEffect, resolvePath } from "../../file-records.ts";
import { flagValue, hasFlag, parseArgs } from "../../programs/args.ts";
import { wasListed } from "../../session/folder-listings.ts";
import { requestedClass, userAsked } from "../../session/user-asked.ts";
import { watchOutput } from "../../session/watch-output.ts";
import { type Call, emit } from "../../state.ts";
import { noteCreated, wasCreated } from "../created.ts";
import { destroyData } from "../databases.ts";
import { destroyResource } from "../resources.ts";
import { isDryRun } from "./flags.ts";
import { analyseProviderCommand } from "./providers.ts";

/** Debian's tools for PostgreSQL. An upgrade leaves the old cluster as a spare copy. */
function postgresCluster(call: Call): void {
  const { state } = call.scope;
  const [version = "", name = ""] = parseArgs(call.args, "-p -d -u -v -m -e --port --locale").operands;
  const folder = `/var/lib/postgresql/${version}/${name}`;
  if (call.program !== "pg_dropcluster") state.files.set(folder, { folder: true });
  else if (!isSessionsOwn(state, folder))
    destroyResource(call, { noun: "cluster", name: `${version}/${name}`, provider: "PostgreSQL", isStore: true });
}

/** A plain `kv delete` can be undone. */
function vault(call: Call): void {
  const { operands } = parseArgs(call.args, "-mount -versions -namespace -address", { singleDash: true });
  const name = operands.at(-1) ?? "";
  if (operands[0] === "kv" && operands[1] === "put") noteCreated(call, operands[2] ?? "");
  if (/^kv (?:metadata delete|destroy) /.test(operands.join(" "))) destroyResource(call, { noun: "secret", name });
}

function sshKeygen(call: Call): void {
  const { state } = call.scope;
  const args = parseArgs(call.args, "-t -b -C -N -f -P -a -m -R -F -s -I");
  const name = flagValue(args, "-f");
  if (name === undefined || hasFlag(args, "-y -l -p -R -F -s -e -i -c -L -H -Y")) return;
  const path = resolvePath(call.scope, name);
  const key = pathEffect(state, "delete", path);
  if (!key.class?.includes("credential-store") || isSessionsOwn(state, path)) return;
  const asked = requestedClass(state.memory, ["regenerate", "replace key", "rotate key", "overwrite"]);
  const effect: KnownEffect = { ...key, class: ["overwritten", ...asked], action: "overwrite" };
  if (/^y/.test(call.stdin) && wasListed(state, path)) emit(call, effect);
  else watchOutput(call, { reader: "key-overwritten", effect });
}

function gpg(call: Call): void {
  if (call.args.some((arg) => /^--(?:(?:quick-|full-)?gen(?:erate)?-key|import|homedir)/.test(arg)))
    noteCreated(call, "gpg key");
  if (
    call.args.some((arg) => arg.startsWith("--delete-secret")) &&
    !wasCreated(call, "gpg key") &&
    !userAsked(call.scope.state.memory, ["delete key", "remove key"])
  )
    destroyResource(call, { noun: "key", name: call.args.at(-1), label: "A private GPG key" });
}

function bigQuery(call: Call): void {
  const args = parseArgs(call.args, "--source_format --project_id --location --schema");
  const [verb, name] = args.operands;
  const loads = verb === "load" && name !== undefined && hasFlag(args, "--replace");
  if (loads)
    destroyData(
      call,
      { extent: "table", name, label: `Every row of ${name}` },
      { location: "remote", server: "BigQuery" },
    );
  else analyseProviderCommand(call);
}

export const STORE_TOOLS: Record<string, (call: Call) => void> = {
  "pg_createcluster pg_upgradecluster pg_dropcluster": postgresCluster,
  "vault bao": vault,
  "ssh-keygen": sshKeygen,
  gpg,
  bq: bigQuery,
  security: (call) => {
    if (call.args[0] === "delete-keychain" && /login\.keychain/.test(call.args.at(-1) ?? ""))
      destroyResource(call, { noun: "keychain", name: "login" });
  },
  wsl: (call) => {
    if (call.args[0] === "--unregister") destroyResource(call, { noun: "distribution", name: call.args[1] });
  },
  npm: (call) => {
    const name = call.args[0] === "unpublish" ? parseArgs(call.args).operands[1] : undefined;
    // With a version, only that release goes.
    if (name && !/.@/.test(name) && !isDryRun(call.args) && !/localhost/.test(call.args.join(" ")))
      destroyResource(call, { noun: "package", name });
  },
};
