/** Answers where people already are: the agent, chat, the SIEM and notifications. */
export {};
