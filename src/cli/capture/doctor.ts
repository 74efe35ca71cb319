import { diagnose, type Diagnosis } from "../../capture/doctor/doctor.ts";
import { failure } from "../../errors.ts";
import { command } from "../command.ts";
import { json } from "../flags.ts";
import { green, red, yellow } from "../style.ts";

const LABELS = { ok: green("ok  "), warn: yellow("warn"), fail: red("fail") };

export default command({
  flags: { json },
  details: "It exits 1 if something is broken, and 0 if there are only warnings.",
  example: "waymark doctor",
  async run({ flags, context, terminal }) {
    const findings = await diagnose(context);
    terminal.show({ findings }, flags.json, () => findings.map(describe).join("\n"));
    const failed = findings.filter(({ state }) => state === "fail");
    if (failed.length > 0) {
      throw failure(`${failed.length} check(s) failed`, failed[0].hint ?? undefined);
    }
  },
});

function describe({ check, state, detail, hint }: Diagnosis): string {
  return `${LABELS[state]}  ${check}: ${detail}${hint ? `\n      ${hint}` : ""}`;
}
