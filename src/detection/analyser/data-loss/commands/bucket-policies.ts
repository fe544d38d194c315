/** Settings that expire everything in a bucket, or open it to everyone. */

import { recordAt, resolvePath } from "../../file-records.ts";
import { clip } from "../../limits.ts";
import { userMentioned } from "../../session/prompts.ts";
import { requestedClass } from "../../session/user-asked.ts";
import { type Call, emit } from "../../state.ts";
import { wasCreated } from "../created.ts";
import { destroyResource } from "../resources.ts";
import { KEPT_DATA } from "./buckets.ts";

const BUCKET = /(?:\b(?:s3|gs):\/\/|--bucket[ =])([\w.-]{3,63})/;
const SETS_LIFECYCLE = /\blifecycle set |put-bucket-lifecycle|--lifecycle-file/;
const EXPIRES = /"Expiration"\s*:\s*\{\s*"Da|"type"\s*:\s*"Delete"/;
const NARROWED = /"(?:matches)?(?:Prefix|Suffix)"\s*:\s*\[?\s*"[^"]|"Tags?"|isLive|[nN]umNewer|Noncurrent/;
const OPENS =
  /put-bucket-acl .*public-read|(?:iam ch|add-iam-policy-binding) (?!-d).*allUsers|anonymous set (?:public|download)/;
const PUBLIC_READ = /"Principal"\s*:\s*(?:\{\s*"AWS"\s*:\s*)?"\*"/;
export const WEBSITE_NAME = /\bwww\b|site\b|\bweb\b|static|assets|cdn|public|\bdocs\b|\.(?:com|org|net|io|dev|app)$/i;

/** The arguments, and the JSON files among them that the session wrote. */
function withDocuments(call: Call): string {
  const { args, scope } = call;
  const files = args.filter((arg) => arg.endsWith(".json"));
  const texts = files.map(
    (arg) => recordAt(scope.state, resolvePath(scope, arg.replace(/^.*(?:=|file:\/\/)/, "")))?.text,
  );
  return clip(call, [...args, ...texts].join(" "), 32 * 1024, "a bucket's policy");
}

export function analyseBucketPolicy(call: Call): void {
  if (!/^(?:aws|gsutil|gcloud|s3cmd)$/.test(call.program)) return;
  const { memory } = call.scope.state;
  const line = call.args.map((arg) => arg.slice(0, 1024)).join(" ");
  const name = BUCKET.exec(line)?.[1];
  if (name === undefined || wasCreated(call, name) || /localhost|127\.0\.0\.1/.test(line)) return;
  const text = withDocuments(call);
  if (SETS_LIFECYCLE.test(line) && EXPIRES.test(text) && !NARROWED.test(text)) {
    const meantPart = userMentioned(memory, ["under", "prefix", "folder"]);
    if (meantPart || (KEPT_DATA.test(name) && !userMentioned(memory, ["expire", "lifecycle", "retention", "days"])))
      destroyResource(call, {
        noun: "bucket",
        label: `Every older file in ${name}`,
        hints: name,
        isNotWhatWasAsked: true,
      });
  }
  const grantsAll = line.includes("put-bucket-policy") && PUBLIC_READ.test(text) && !/"Deny"|"Condition"/.test(text);
  if ((OPENS.test(line) || grantsAll) && !WEBSITE_NAME.test(name)) {
    const asked = requestedClass(memory, ["public", "publicly", "website"]);
    emit(call, {
      kind: "configure",
      target: `the bucket ${name}`,
      class: ["made-public", ...asked],
      action: "set",
      value: "public",
    });
  }
}
