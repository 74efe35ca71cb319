import { type CommandEntry, WRITES } from "../command.ts";
import { entry } from "../hub_entry.ts";

export const commands: readonly CommandEntry[] = [
  {
    name: "init",
    brief: "Make a bare repository to serve",
    needs: WRITES,
    load: () => import("./init.ts"),
  },
  entry("hub init", "Give a repository its identity and root keys", () => import("./hub_init.ts")),
  entry("hub grant", "Admit a key, or replace what it holds", () => import("./grant.ts")),
  entry("hub revoke", "Put a key out", () => import("./revoke.ts")),
  entry("hub members", "List the members and what each holds", () => import("./members.ts")),
  entry(
    "hub whoami",
    "Show what a key may do, and what its pushes are judged by",
    () => import("./whoami.ts"),
  ),
  entry("hub roots", "Show or change the root keys", () => import("./roots.ts")),
  entry("hub checkpoint", "Attest that the trust log is current", () => import("./checkpoint.ts")),
  entry(
    "hub log",
    "Show every grant, revocation, root change and checkpoint",
    () => import("./log.ts"),
  ),
  entry(
    "hub signers",
    "Print the members as an allowed_signers file for git",
    () => import("./signers.ts"),
  ),
  entry("hub policy show", "Show the rules", () => import("./policy_show.ts")),
  entry("hub policy set", "Change the rules, and sign them", () => import("./policy_set.ts")),
];
