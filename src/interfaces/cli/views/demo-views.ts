/** What `demo` prints. */
import { visible } from "../../../base/mod.ts";
import type { Result } from "../result.ts";
import { type Screen, wrapIndented } from "../terminal/mod.ts";
import { suggestions, type ViewOptions } from "./parts.ts";

export function demoNoticeLines(folder: string, screen: Screen): string[] {
  const notice = `This is a made-up example, and your own store is untouched. It stays in ${folder} for you to explore or delete.`;
  return [...wrapIndented(screen, "", visible(notice), "dim"), ""];
}

export function servedDemoResult(
  { url, link, dataDir }: { url: string; link: string; dataDir: string },
  options: ViewOptions,
): Result {
  const { screen, command } = options;
  const notice = "Everything here is made up, and your own store is untouched. Ctrl-C stops the demo and deletes it.";
  return {
    value: { url, sign_in_link: link, data_dir: dataDir },
    view: () => [
      ...wrapIndented(screen, "", notice, "dim"),
      "",
      `Dashboard: ${link}`,
      `The link works once. For another: ${visible(command("serve", "--link", "--port", new URL(url).port))}`,
      ...suggestions(options, [["secrets", "list"], ["agents", "list"], ["activity", "hosts"], ["report"]]),
    ],
  };
}
