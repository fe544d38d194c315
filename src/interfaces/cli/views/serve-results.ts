/** What `serve` prints. */
import type { RunningServer } from "../../../app/server.ts";
import { visible } from "../../../base/mod.ts";
import { SIGN_IN_TTL_SECONDS } from "../../http/local/mod.ts";
import type { Result } from "../result.ts";

export function serverStartedResult({ url, workspace, generated, envFile }: RunningServer, link: string): Result {
  return {
    value: { url, workspace, generated, env_file: envFile, sign_in_link: link },
    view: () => [`Listening on ${visible(url)}`, linkLine(link)],
  };
}

export function signInLinkResult(url: string, link: string): Result {
  return { value: { url, sign_in_link: link }, view: () => [linkLine(link)] };
}

function linkLine(link: string): string {
  return `Dashboard: ${visible(link)} (works once, for ${SIGN_IN_TTL_SECONDS.link / 60} minutes)`;
}
