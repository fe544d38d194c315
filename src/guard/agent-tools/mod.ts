/** What the OpenClaw plugin and the MCP server share: their tools for findings, and how a reply is marked. Runs under Node. */

export * from "./definitions.ts";
export { describeFailure, fitsInReply, markUntrusted } from "./untrusted.ts";
