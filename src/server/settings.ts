/** How a server was asked to run. */
export interface ServerSettings {
  /** The absolute path of the folder that holds the repositories. */
  readonly root: string;
  readonly hostname: string;
  /** 0 takes any free one. */
  readonly port: number;
  /** The origins that clients reach it by, where those differ from where it listens. */
  readonly urls: readonly string[];
  /** Anyone may write to a repository that has no genesis. */
  readonly open: boolean;
  readonly wake: boolean;
  /** Requests a second from one address without a member's credential; 0 is no limit. */
  readonly anonymousRate: number;
  /** The certificate chain and its key, as PEM text. */
  readonly tls?: { readonly cert: string; readonly key: string };
}
