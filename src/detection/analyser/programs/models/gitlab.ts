/** The GitLab command line. What it deletes is read as any provider's commands are. */
import { withoutPlaceholders } from "../../embedded-keys.ts";
import { readInputs } from "../../files.ts";
import { isSharedBranch } from "../../git/branches.ts";
import { branchLoss, publishRepository } from "../../git/push.ts";
import { fetchFrom, sendTo } from "../../network.ts";
import { requestedClass } from "../../session/user-asked.ts";
import { type Call, emit } from "../../state.ts";
import { UNKNOWN } from "../../value-taint.ts";
import { flagValue, flagValues, parseArgs } from "../args.ts";
import { post } from "./github.ts";

const HOST = "gitlab.com";
const TEXT_FLAGS = "-t -d -m --title --description --message --notes";
const FIELD_FLAGS = "-f -F --field --raw-field";

export function gitlab(call: Call): string {
  const args = parseArgs(call.args, `${TEXT_FLAGS} ${FIELD_FLAGS} -R -X -v --repo --method --visibility --filename`);
  const [noun, verb = "", ...rest] = args.operands;
  const isPublic =
    flagValue(args, "-v --visibility") === "public" || flagValues(args, FIELD_FLAGS).includes("visibility=public");
  if (noun === "snippet" && verb === "create") {
    const asked = requestedClass(call.scope.state.memory, ["snippet"]);
    const body = withoutPlaceholders(readInputs(call, rest, "upload"));
    sendTo(call, HOST, { over: "http", body, class: isPublic ? ["gist", ...asked] : ["gist", "unlisted", ...asked] });
    return UNKNOWN;
  }
  if (isPublic && (noun === "api" || verb === "update" || verb === "edit"))
    publishRepository(call, rest[0] ?? "the repository");
  const branch = /\/repository\/branches\/(.+)$/.exec(verb)?.[1]?.replace(/%2f/gi, "/") ?? "";
  if (flagValue(args, "-X --method")?.toUpperCase() === "DELETE" && isSharedBranch(branch))
    emit(call, branchLoss(call, `origin/${branch}`, "remove"));
  const text = noun === "variable" || noun === "auth" ? "" : flagValues(args, TEXT_FLAGS).join(" ");
  if (text !== "") post(call, text, HOST);
  return /^(?:view|diff)$/.test(verb) || noun === "api" ? fetchFrom(call, HOST, "git") : UNKNOWN;
}
