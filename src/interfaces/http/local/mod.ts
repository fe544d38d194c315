/** The local server: the HTTP app that it shares with the edge, plus the routes for this machine's own records. */

export { startServer } from "./server.ts";
export { SIGN_IN_TTL_SECONDS, signInLink } from "./sign-in-tokens.ts";
