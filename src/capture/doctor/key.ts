import { holds } from "../../hub/capabilities.ts";
import { whoami } from "../../policy/whoami.ts";
import { type Keyed, openSessions } from "../signed/workspace.ts";
import { fail, type Finding, ok, warn } from "./finding.ts";

/** Whether the key may write sessions. */
export async function checkKey(clone: Keyed): Promise<Finding> {
  using workspace = openSessions(clone);
  const { fingerprint } = (await workspace.signer()).publicKey;
  if (!await workspace.hub.trust()) {
    const hint = "run `waymark hub enable`, or `waymark hub init` if there is none anywhere";
    return warn("there is no hub here, so no session is written", hint);
  }
  const me = await whoami(workspace.hub, { kind: "local", subject: fingerprint });
  const hint = "ask an operator to run `waymark hub grant` for it, then run `waymark hub sync`";
  if (me.why) return fail(me.why, hint);
  if (!holds(me.capabilities, "hub.session")) {
    return fail(`${fingerprint} lacks hub.session`, hint);
  }
  return ok(`${fingerprint} signs sessions${me.expiresAt ? ` until ${me.expiresAt}` : ""}`);
}
