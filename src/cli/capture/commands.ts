import { type CommandEntry, CONNECTS, RUNS } from "../command.ts";

export const commands: readonly CommandEntry[] = [
  {
    name: "enable",
    brief: "Capture every agent's work in this clone",
    needs: CONNECTS,
    load: () => import("./enable.ts"),
  },
  {
    name: "disable",
    brief: "Take out what `enable` set up",
    needs: RUNS,
    load: () => import("./disable.ts"),
  },
  {
    name: "doctor",
    brief: "Show what is wrong with capture, and how to fix it",
    needs: RUNS,
    load: () => import("./doctor.ts"),
  },
  {
    name: "session enable",
    brief: "Capture every agent's work in this clone, as signed sessions too",
    needs: CONNECTS,
    load: () => import("./session_enable.ts"),
  },
  {
    name: "_hook",
    brief: "Answer a hook of an agent's or of git's",
    needs: CONNECTS,
    load: () => import("./hook.ts"),
  },
];
