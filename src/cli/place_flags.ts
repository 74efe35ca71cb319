/** The hub flags that a command can take without loading the hub. */
import { text } from "./flags.ts";

export const root = text("DIR", "The folder that REPO is in (default: this one)");
export const key = text("FILE", "The SSH key (default: WAYMARK_KEY, else git's user.signingkey)");
