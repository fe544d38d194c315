/** The positional argument of the commands that take an entity. */
export const ENTITY_ID_ARG = {
  type: "positional",
  required: true,
  description: "An entity's ID or alias, a package URL, or a finding's ID",
} as const;
