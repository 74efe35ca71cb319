import type { ServerSettings } from "./settings.ts";
import type { UpkeepOutcome, UpkeepTask } from "./upkeep/tasks.ts";

export type ToHttp =
  | { readonly type: "listen"; readonly settings: ServerSettings }
  | { readonly type: "upkept"; readonly ticket: number; readonly outcome: UpkeepOutcome }
  | { readonly type: "stop" };

export interface Warning {
  readonly type: "warning";
  readonly message: string;
}

export type FromHttp =
  | Warning
  | { readonly type: "listening"; readonly port: number }
  | { readonly type: "cannot-listen"; readonly message: string }
  | { readonly type: "log"; readonly lines: string }
  | { readonly type: "moved"; readonly repository: string; readonly refs: readonly string[] }
  | { readonly type: "deliver"; readonly repository: string }
  | {
    readonly type: "upkeep";
    readonly ticket: number;
    readonly repository: string;
    readonly task: UpkeepTask;
  };

export interface ToUpkeep {
  readonly gitDir: string;
  readonly task: UpkeepTask;
}

export type FromUpkeep = Warning | { readonly type: "ended"; readonly outcome: UpkeepOutcome };

export type ToDelivery =
  | { readonly type: "start"; readonly repositories: readonly { name: string; gitDir: string }[] }
  | { readonly type: "deliver"; readonly repository: string }
  | { readonly type: "stop" };
