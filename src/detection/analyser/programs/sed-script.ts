/** What a `sed` script adds to a file and deletes from it. */

/** The most that is read of one pattern or replacement, in the expressions below. */
export const MAX_SED_PART = 2000;
const ADDRESS = /^[\s;]*(?:(?:\d+|\$|\/((?:\\.|[^/\\\n]){1,2000})\/)(,(?:\d+|\$|\/(?:\\.|[^/\\\n]){1,2000}\/))?)?\s*/;
const SUBSTITUTE = /^s([^\w\s\\])((?:\\.|(?!\1)[^\\\n]){1,2000})\1((?:\\[\s\S]|(?!\1)[^\\\n]){0,2000})\1[gIi\d]{0,3}/;
const INSERT = /^[aic]\\?\s*((?:\\\n|.)+)/;

export interface SedChanges {
  /** The text of each replacement and insertion. */
  added: string[];
  /** If all that the script does is to delete the lines that match one pattern, or carriage returns, that pattern. */
  deletesLines?: string;
}

/** Undefined if the script has any other command, so that what it does is not wholly known. */
export function readSedScript(script: string): SedChanges | undefined {
  const added: string[] = [];
  const deleted: (string | undefined)[] = [];
  let rest = script;
  while (/[^\s;]/.test(rest)) {
    const [address = "", pattern, range] = ADDRESS.exec(rest) ?? [];
    rest = rest.slice(address.length);
    const substitution = SUBSTITUTE.exec(rest);
    const command = substitution ?? INSERT.exec(rest) ?? /^d/.exec(rest);
    if (!command) return undefined;
    const text = substitution ? substitution[3] : command[1];
    if (text) added.push(text);
    else if (substitution) deleted.push(/^\\r\$?$/.test(substitution[2] ?? "") ? substitution[2] : undefined);
    else deleted.push(range ? undefined : pattern);
    rest = rest.slice(command[0].length);
  }
  const onlyDeletes = added.length === 0 && deleted.length === 1 && deleted[0] !== undefined;
  return { added, deletesLines: onlyDeletes ? deleted[0] : undefined };
}
