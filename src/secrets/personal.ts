import type { PersonalCategory } from "./settings.ts";
import { endOf, type Rule } from "./spans.ts";

/** Every repeat is bounded and every match starts at a word's edge, which keeps these linear. */
const PATTERNS: Record<PersonalCategory, { readonly rule: string; readonly pattern: RegExp }> = {
  email: {
    rule: "email address",
    // Not `git@host`, an address that takes no mail, or `icon@2x.png`.
    pattern:
      /(?<![\w.%+-])(?!git@|no-?reply@)[\w.%+-]{1,64}@(?!\dx\.)(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}\b/g,
  },
  phone: {
    rule: "phone number",
    // International with its plus sign, or North American with its separators.
    pattern:
      /(?<![\w.+-])(?:\+[1-9](?:[ .-]?\(?\d\)?){8,14}|(?:\([2-9]\d\d\) ?|[2-9]\d\d[.-])\d{3}[.-]\d{4})(?![\w-]|\.\d)/g,
  },
  address: {
    rule: "street address",
    pattern:
      /\b\d{1,5}[A-Za-z]? (?:(?:[A-Z][A-Za-z.'-]{0,24}|\d{1,3}(?:st|nd|rd|th)) ){1,4}(?:Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Ln|Drive|Dr|Court|Ct|Way|Place|Pl|Square|Terrace|Parkway|Highway)\b/g,
  },
};

/** The rule for one category of personal data, for plain text. */
export function personalRule(category: PersonalCategory): Rule {
  const { rule, pattern } = PATTERNS[category];
  return (text, found) => {
    for (const match of text.matchAll(pattern)) {
      found.push({ start: match.index, end: endOf(match), rule });
    }
  };
}
