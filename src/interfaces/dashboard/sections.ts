/**
 * The dashboard's top-level sections, in the order of the sidebar. Pressing `g` and then `key` opens one. The hosted
 * sidebar leaves out those that are `coreOnly`.
 */
export const SECTIONS = [
  { name: "findings", path: "/findings", key: "f" },
  { name: "activity", path: "/activity", key: "v", coreOnly: true },
  { name: "secrets", path: "/secrets", key: "k" },
  { name: "agents", path: "/agents", key: "e", coreOnly: true },
  { name: "report", path: "/report", key: "p", coreOnly: true },
  { name: "objects", path: "/objects", key: "o" },
  { name: "assets", path: "/assets", key: "a" },
  { name: "work", path: "/work", key: "w" },
  { name: "research", path: "/research", key: "r" },
  { name: "automation", path: "/automation", key: "u" },
  { name: "system", path: "/system", key: "s" },
] as const;
