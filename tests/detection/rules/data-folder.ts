import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const TERRAFORM = `id: terraform-destroy
title: Infrastructure destroyed
severity: HIGH
when:
  effect: execute
  program: terraform
  value: "destroy*"
`;

/** Writes files into a folder, by their paths in it, and returns the folder. */
export function writeFiles(folder: string, files: Record<string, string | Uint8Array>): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
