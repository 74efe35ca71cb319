/** Something wrong with an object, under the name that `git fsck` has for it. */
export interface Fault {
  readonly name: string;
  readonly detail: string;
  /** True if it is only untidy, as in many old histories, and can hurt no reader or checkout. */
  readonly harmless?: boolean;
}
