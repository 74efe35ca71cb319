import { type CommandEntry, CONNECTS, READS, WRITES } from "../command.ts";

export const commands: readonly CommandEntry[] = [
  {
    name: "serve",
    brief: "Serve the repositories in a folder over HTTP",
    // Its workers get narrower rights than these, and `run` is dropped at once without --wake.
    needs: ["read", "write", "env", "run", "net"],
    load: () => import("./serve.ts"),
  },
  {
    name: "wake",
    brief: "Run the wake rules for what has happened since the last time",
    needs: CONNECTS,
    load: () => import("./wake.ts"),
  },
  {
    name: "wake status",
    brief: "Show the wake rules, what is due and how the latest runs ended",
    needs: WRITES,
    load: () => import("./wake_status.ts"),
  },
  {
    name: "wake _reap",
    brief: "End the programs of a wake that was killed",
    // To find `taskkill` on Windows, it needs the PATH.
    needs: ["env", "run"],
    load: () => import("./wake_reap.ts"),
  },
  {
    name: "credential",
    brief: "Mint a short-lived credential for git or curl",
    needs: CONNECTS,
    load: () => import("./credential.ts"),
  },
  {
    name: "credential-helper",
    brief: "Give git a fresh credential whenever it asks",
    needs: CONNECTS,
    load: () => import("./credential_helper.ts"),
  },
  {
    name: "webhook add",
    brief: "Send every push to a URL",
    needs: [...WRITES, "net"],
    load: () => import("./webhook_add.ts"),
  },
  {
    name: "webhook list",
    brief: "List the webhooks",
    needs: [...READS, "net"],
    load: () => import("./webhook_list.ts"),
  },
  {
    name: "webhook remove",
    brief: "Remove a webhook",
    needs: [...WRITES, "net"],
    load: () => import("./webhook_remove.ts"),
  },
  {
    name: "webhook rm",
    brief: "The same as `webhook remove`",
    needs: [...WRITES, "net"],
    load: () => import("./webhook_remove.ts"),
  },
  {
    name: "webhook deliveries",
    brief: "Show the latest attempts to deliver",
    needs: [...READS, "net"],
    load: () => import("./webhook_deliveries.ts"),
  },
];
