/** File transfers by cloud command lines. Their other commands are in `../patterns/`. */

import type { ProgramModels } from "../../state.ts";
import { UNKNOWN } from "../../value-taint.ts";
import { storageCopy, uploadByFlag } from "./transfers.ts";

export const CLOUD: ProgramModels = {
  aws: (call) => {
    if (call.args.includes("put-object")) return uploadByFlag(call, "--body", "s3.amazonaws.com");
    return call.args.includes("s3") ? storageCopy(call) : UNKNOWN;
  },
  gcloud: (call) => (call.args.includes("storage") || call.args.includes("scp") ? storageCopy(call) : UNKNOWN),
  az: (call) =>
    call.args.some((arg) => arg.startsWith("upload"))
      ? uploadByFlag(call, "-f -s --file --source", "blob.core.windows.net")
      : UNKNOWN,
};
