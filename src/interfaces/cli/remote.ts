import { ROLES, tokenVariable } from "../../base/http/mod.ts";
import { UsageError } from "../../base/mod.ts";
import type { Client } from "../../client/mod.ts";
import type { Context } from "./context.ts";

/** A client of the server that `--url` names, with the tokens in the settings. */
export async function remoteClient({ config }: Context, url: string, source = "--url"): Promise<Client> {
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? "")) {
    throw new UsageError(`${source} takes an address such as http://127.0.0.1:8090.`);
  }
  const { createClient } = await import("../../client/mod.ts");
  const tokens = Object.fromEntries(ROLES.map((role) => [role, firstToken(config.setting(tokenVariable(role)))]));
  return createClient({ url, tokens });
}

/** A token setting is a comma-separated list of `token` or `label:token`. */
function firstToken(setting: string | undefined): string | undefined {
  const first = setting?.split(",").find((entry) => entry.trim() !== "") ?? "";
  return first.slice(first.indexOf(":") + 1).trim() || undefined;
}
