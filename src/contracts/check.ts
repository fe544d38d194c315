/** The questions that `check`, the chat bridge and the agent's tools answer. */
export const CHECKS = ["malware", "exfil", "both"] as const;
export type Check = (typeof CHECKS)[number];
