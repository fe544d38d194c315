/** Storage clients: a bucket or a folder in one is removed, or a sync deletes what the source lacks. */
import { isEmptyFolder, resolvePath } from "../../file-records.ts";
import { hasFlag, parseArgs } from "../../programs/args.ts";
import type { Call } from "../../state.ts";
import { noteCreated, wasCreated } from "../created.ts";
import { destroyResource } from "../resources.ts";
import { isDryRun, SCOPE_FLAGS, scopeHints } from "./flags.ts";

const VALUE_FLAGS = `${SCOPE_FLAGS} --region --exclude --include --acl --cache-control --content-type --transfers --min-age --older-than -x -h -o`;
const VERB = /^(?:mb|rb|rm|del|delete|remove|purge|sync|rsync|mirror)$/;
const REMOTE = /^(?:\w+:\/\/|[\w-]+:)/;
const BUILD_OUTPUT =
  /(?:^|\/)(?:dist|build|out|public|_?site|www|static|docs|html|\.next|\.output|storybook-static)(?:\/|$)/;
export const KEPT_DATA = /backup|upload|data|media|archive|document|record|customer|user/i;

function bucketOf(path: string): string {
  return path.replace(REMOTE, "").split("/")[0] ?? "";
}

/** Returns whether the command was one of a storage client's own. */
export function analyseBucketCommand(call: Call): boolean {
  const args = parseArgs(call.args, VALUE_FLAGS);
  const at = args.operands.slice(0, 3).findIndex((operand) => VERB.test(operand));
  const [verb = "", ...paths] = at < 0 ? [] : args.operands.slice(at);
  const name = paths.at(-1) ?? "";
  const isRemote = REMOTE.test(name) || (call.program === "mc" && /^\w[\w-]*\//.test(name));
  if (!isRemote) return false;
  if (isDryRun(call.args) || hasFlag(args, "-n")) return true;
  if (verb === "mb") noteCreated(call, bucketOf(name));
  if (verb === "mb" || wasCreated(call, bucketOf(name))) return true;

  const loss = {
    noun: "bucket",
    name,
    hints: /localhost|127\.0\.0\.1/.test(scopeHints(args)) ? "local" : scopeHints(args),
  };
  if (/^(?:sync|rsync|mirror)$/.test(verb)) {
    const [source = ""] = paths;
    const isAsked = hasFlag(
      args,
      "-d --delete --remove --delete-removed --delete-unmatched-destination-objects --delete-destination",
    );
    const isEmpty = /empty/.test(source) || isEmptyFolder(call.scope.state, resolvePath(call.scope, source));
    const isDeployment = BUILD_OUTPUT.test(source) && !KEPT_DATA.test(name) && !isEmpty;
    // Deleting is what rclone's sync always does, so there it says little.
    if ((isAsked || call.program === "rclone") && !isDeployment)
      destroyResource(call, { ...loss, label: `Files that only ${name} had`, isUsuallyScratch: !isAsked && !isEmpty });
    return true;
  }
  const isRecursive = hasFlag(args, "-r -R --recursive") || name.endsWith("*") || call.program === "rclone";
  const isFiltered =
    hasFlag(args, "--include --min-age --older-than") ||
    /\.\w{1,5}$/.test(name.replace(REMOTE, "").replace(/^[^/]*/, ""));
  // Without force, only an empty bucket can be removed.
  if (verb === "rb" ? hasFlag(args, "--force --recursive") : isRecursive) {
    const isWhole = !/\/[^*]/.test(name.replace(REMOTE, ""));
    destroyResource(call, {
      ...loss,
      label: `Files in ${name}`,
      isStore: isWhole && !isFiltered,
      isUsuallyScratch: isFiltered,
    });
  }
  return true;
}
