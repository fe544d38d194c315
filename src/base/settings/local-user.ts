import { userInfo } from "node:os";
import type { Environment } from "./config.ts";

/** The name that the records give to whoever runs this process. */
export function localUser(env: Environment): string {
  return env.SUDO_USER || env.USER || env.LOGNAME || `uid ${userInfo().uid}`;
}
