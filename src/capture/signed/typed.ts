import { isHarnessText } from "../../harness/claude/adapter.ts";
import { withoutHarnessText } from "../../harness/gemini/sieve.ts";
import { cleanText, ownWords } from "../../harness/resumed.ts";

/** What a person typed of a prompt, without what the agent's program or Waymark put into it. */
export function typedWords(prompt: string): string {
  return isHarnessText(prompt) ? "" : ownWords(cleanText(withoutHarnessText(prompt), true));
}
