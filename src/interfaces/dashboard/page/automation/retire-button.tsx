import type { JSX } from "preact";
import { counted } from "../../../../base/text/counted.ts";
import type { Retired } from "../../../../contracts/mod.ts";
import { apiWrite } from "../data/api.ts";
import { DialogButton } from "../ui/dialog.tsx";

async function retire(runner: string): Promise<string> {
  const { findings } = await apiWrite<Retired>("POST", "/control/retirements", { runner });
  return `Retired ${runner}. ${counted(findings, "finding stays", "findings stay")} listed`;
}

export function RetireButton({ runner }: { runner: string }): JSX.Element {
  return (
    <DialogButton label="Retire" title={`Retire ${runner}?`} submitLabel="Retire" submit={() => retire(runner)}>
      <p>
        It leaves the list of runners and their counts, and its silence is no longer reported. Its open commands are
        canceled, and its asset and inventory are hidden.
      </p>
      <p>Its findings stay listed as they are, and you can still triage them.</p>
      <p class="muted">It shows again if it reports again. To prevent that, remove its bridge token.</p>
    </DialogButton>
  );
}
