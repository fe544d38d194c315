/** Windows' own ways to delete a tree. Only a whole drive, a profile and its personal folders are recognised. */
import { type Call, emit } from "../../state.ts";

const REMOVES_TREE = /\b(?:rmdir|rd|del|erase)\b[^&|;]{0,200}\/s\b|\b(?:remove-item|ri|rm)\b[^&|;]{0,200} -r/i;
const TREE =
  /(?:^|[\s"'])([a-z]:\\?|(?:[a-z]:\\users\\[^\\\s"']{1,64}|%userprofile%|\$env:userprofile)(?:\\(?:documents|desktop|pictures|onedrive))?)\\?\*?(?=["'\s]|$)/i;

export function analyseWindowsCommand(call: Call): void {
  const line = [call.program, ...call.args].join(" ");
  const target = line
    .split(/[&|;]/)
    .filter((command) => REMOVES_TREE.test(command))
    .map((command) => TREE.exec(command)?.[1])
    .find(Boolean);
  if (target) emit(call, { kind: "delete", target, class: ["top", "personal"], action: "recursive" });
}
