/** The kinds of finding that `check`, the chat bridge and the agent's tools can be asked about. */
export const CHECKS = ["malware", "exfil", "both"] as const;
export type Check = (typeof CHECKS)[number];
