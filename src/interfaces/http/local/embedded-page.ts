/**
 * Only the compiled binary loads this. From source, the macro would build the page on import, and in an installed
 * package Bun may refuse to run macros.
 */
import { bundlePage } from "../../dashboard/bundle/mod.ts" with { type: "macro" };

export const EMBEDDED_PAGE = bundlePage();
