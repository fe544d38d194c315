import type { SessionDetails } from "../../../contracts/mod.ts";

const MAX_PATH_LENGTH = 4096;
/** The details are saved in the cursor, which holds no free text. */
const PLAIN_NAME = /^[\w.:/@+,[\] -]{1,100}$/;

/**
 * Takes in what a record says of its session. The first project stays, and of the rest the latest counts. A parser keeps
 * `details` in its state, and puts the same object in each `SessionRef`.
 */
export function updateDetails(details: SessionDetails, recorded: { [Name in keyof SessionDetails]?: unknown }): void {
  const { project, model, provider, permissionMode, version } = recorded;
  if (typeof project === "string" && project !== "" && project.length <= MAX_PATH_LENGTH) details.project ??= project;
  if (isNewName(model, details.model)) details.model = model;
  if (isNewName(provider, details.provider)) details.provider = provider;
  if (isNewName(permissionMode, details.permissionMode)) details.permissionMode = permissionMode;
  if (isNewName(version, details.version)) details.version = version;
}

function isNewName(value: unknown, known: string | undefined): value is string {
  return value !== known && typeof value === "string" && PLAIN_NAME.test(value);
}
