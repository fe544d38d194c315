/** A read-only Model Context Protocol server over stdio, with which an agent asks about findings and activity. */

export { serveMcp } from "./server.ts";
