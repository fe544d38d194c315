/** Every reader that a model can name in `watchOutput`. The names are stored, so they must not change. */

import { readCronTable } from "../administration/cron-table.ts";
import { readDiskList } from "../administration/disks.ts";
import { FOREIGN_CODE_READERS } from "../autorun/foreign-code.ts";
import { DATA_LOSS_READERS } from "../data-loss/readers.ts";
import { GIT_READERS } from "../git/readers.ts";
import { readSecretValues } from "../programs/secret-managers.ts";
import { FILE_READERS } from "./file-readers.ts";
import type { OutputReader } from "./watch-output.ts";

export const OUTPUT_READERS: ReadonlyMap<string, OutputReader> = new Map(
  Object.entries<OutputReader>({
    ...GIT_READERS,
    ...FILE_READERS,
    ...DATA_LOSS_READERS,
    ...FOREIGN_CODE_READERS,
    "cron-table": readCronTable,
    "disk-list": readDiskList,
    "secret-values": readSecretValues,
  }),
);
