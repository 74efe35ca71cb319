import type { Caller } from "../../policy/caller.ts";
import { type Whoami, whoami as ask } from "../../policy/whoami.ts";
import { loadPublicKey } from "../../ssh/key_source.ts";
import { findTrustOrWarn } from "../lookup.ts";
import { noKey } from "../key.ts";
import type { Workspace } from "../workspace.ts";

/** What a caller may do here; by default, the workspace's own key, of which either half will do. */
export async function whoami(workspace: Workspace, caller?: Caller): Promise<Whoami> {
  const asker = caller ?? ownKey(workspace);
  await findTrustOrWarn(workspace);
  return await ask(workspace.hub, asker);
}

function ownKey({ key, context }: Workspace): Caller {
  if (key === undefined) throw noKey();
  return { kind: "local", subject: loadPublicKey(key, context).fingerprint };
}
