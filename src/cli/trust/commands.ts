import { type CommandEntry, CONNECTS, WRITES } from "../command.ts";

export const commands: readonly CommandEntry[] = [
  {
    name: "init",
    brief: "Make a bare repository to serve",
    needs: WRITES,
    load: () => import("./init.ts"),
  },
  {
    name: "hub init",
    brief: "Give a repository its identity and root keys",
    needs: CONNECTS,
    load: () => import("./hub_init.ts"),
  },
  {
    name: "hub grant",
    brief: "Admit a key, or replace what it holds",
    needs: CONNECTS,
    load: () => import("./grant.ts"),
  },
  {
    name: "hub revoke",
    brief: "Put a key out",
    needs: CONNECTS,
    load: () => import("./revoke.ts"),
  },
  {
    name: "hub members",
    brief: "List the members and what each holds",
    needs: CONNECTS,
    load: () => import("./members.ts"),
  },
  {
    name: "hub whoami",
    brief: "Show what a key may do, and what its pushes are judged by",
    needs: CONNECTS,
    load: () => import("./whoami.ts"),
  },
  {
    name: "hub roots",
    brief: "Show or change the root keys",
    needs: CONNECTS,
    load: () => import("./roots.ts"),
  },
  {
    name: "hub checkpoint",
    brief: "Attest that the trust log is current",
    needs: CONNECTS,
    load: () => import("./checkpoint.ts"),
  },
  {
    name: "hub log",
    brief: "Show every grant, revocation, root change and checkpoint",
    needs: CONNECTS,
    load: () => import("./log.ts"),
  },
  {
    name: "hub signers",
    brief: "Print the members as an allowed_signers file for git",
    needs: CONNECTS,
    load: () => import("./signers.ts"),
  },
  {
    name: "hub policy show",
    brief: "Show the rules",
    needs: CONNECTS,
    load: () => import("./policy_show.ts"),
  },
  {
    name: "hub policy set",
    brief: "Change the rules, and sign them",
    needs: CONNECTS,
    load: () => import("./policy_set.ts"),
  },
];
