import type { ServerSettings } from "./settings.ts";

export type ToHttp =
  | { readonly type: "listen"; readonly settings: ServerSettings }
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
  | { readonly type: "gc"; readonly repository: string };

export type ToDelivery =
  | { readonly type: "start"; readonly repositories: readonly { name: string; gitDir: string }[] }
  | { readonly type: "deliver"; readonly repository: string }
  | { readonly type: "stop" };
