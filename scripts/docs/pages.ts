/** Fills each `<!-- generated: NAME -->` … `<!-- end -->` part of a reference page. The rest is written by hand. */
import { join } from "node:path";
import { commands, globalFlags } from "./commands.ts";
import { routes } from "./routes.ts";
import { catalogue } from "./rules.ts";
import { actionKinds, effectVocabulary, entityTypes, relationships, settings } from "./word-lists.ts";

const REFERENCE = join(import.meta.dir, "../../docs/reference");

const GENERATORS: Record<string, Record<string, () => string | Promise<string>>> = {
  "actions.md": { kinds: actionKinds },
  "api.md": { routes },
  "commands.md": { "global-flags": globalFlags, commands },
  "effects.md": { vocabulary: effectVocabulary },
  "ontology.md": { "entity-types": entityTypes, relationships },
  "rules.md": { catalogue },
  "settings.md": { settings },
};

export interface Page {
  path: string;
  text: string;
}

function replacePart({ path, text }: Page, name: string, content: string): string {
  const part = new RegExp(`(<!-- generated: ${name} -->\n).*?(<!-- end -->)`, "s");
  if (!part.test(text)) throw new Error(`Cannot update ${path}: it has no generated part named "${name}"`);
  return text.replace(part, (_all, start, end) => `${start}\n${content}\n\n${end}`);
}

/** Each page that has generated parts, as it should read for this checkout. */
export async function updatedPages(): Promise<Page[]> {
  const pages: Page[] = [];
  for (const [file, generators] of Object.entries(GENERATORS)) {
    const path = join(REFERENCE, file);
    const page = { path, text: await Bun.file(path).text() };
    for (const [name, generate] of Object.entries(generators)) page.text = replacePart(page, name, await generate());
    pages.push(page);
  }
  return pages;
}
