import { once } from "../once.ts";
import { endOf, matchFrom, type Span } from "./spans.ts";

const PROVIDERS = ["gsk_", "xai-", "pplx-", "r8_", "lin_api_", "ntn_", "glsa_", "rubygems_"];

/**
 * Tokens that announce themselves. Each is at least 20 characters of `[\w.+/-]`. A shape starts with
 * plain letters, and is tried, and so compiled, only where those stand.
 */
const tokens = (): Record<string, readonly RegExp[]> => ({
  "Waymark credential": [/hub1\.[\w-]{20,}\.[\w-]{20,}/y],
  "GitHub token": [/gh[pousr]_\w{20,}/y, /github_pat_\w{20,}/y],
  "GitLab token": [/gl(?:pat|dt|rt|ptt|cbt|oas)-[\w.-]{19,}\w/y],
  "Anthropic key": [/sk-ant-[\w-]{16,}/y],
  "OpenAI key": [/sk-(?:proj|svcacct|admin|or-v1)-[\w-]{16,}/y, /sk-[A-Za-z0-9]{20,}/y],
  "AWS access key": [/A(?:KIA|SIA|BIA|CCA)[A-Z0-9]{16}(?![A-Za-z0-9])/y],
  "Google key": [/AIza[\w-]{35}(?![\w+/-])/y, /ya29\.[\w.-]{20,}\w/y, /GOCSPX-[\w-]{20,}/y],
  "Slack token": [/x(?:ox[abeoprs]|app)-\d[\w-]{14,}/y],
  "Slack webhook": [/T[A-Z0-9]{8,12}\/B[A-Z0-9]{8,12}\/[A-Za-z0-9]{24}(?![\w+/])/y],
  "Discord webhook": [/api\/webhooks\/\d{17,20}\/[\w-]{60,}/y],
  "Stripe key": [
    /rk_(?:live|test)_[A-Za-z0-9]{12,}/y,
    /sk_(?:live|test)_[A-Za-z0-9]{12,}/y,
    /whsec_[A-Za-z0-9+/]{24,}/y,
  ],
  "npm token": [/npm_[A-Za-z0-9]{36,}/y],
  "PyPI token": [/pypi-AgE[\w-]{40,}/y],
  "Hugging Face token": [/hf_[A-Za-z0-9]{30,}/y],
  "SendGrid key": [/SG\.[\w-]{20,}\.[\w-]{20,}/y],
  "Twilio key": [/SK[0-9a-f]{32}(?![\w+/])/y],
  "DigitalOcean token": [/do[opr]_v1_[0-9a-f]{64}/y],
  "Shopify token": [/shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32}/y],
  "Databricks token": [/dapi[0-9a-f]{32}/y],
  "Supabase token": [/sbp_[0-9a-f]{40}/y, /sb_secret_[\w-]{20,}/y],
  "Sentry token": [/sntry[su]_[\w+/]{40,}/y],
  "Vault token": [/hv[sb]\.[\w-]{24,}/y],
  "Docker token": [/dckr_[po]at_[\w-]{20,}/y],
  "Tailscale key": [/tskey-[a-z]+-[\w-]{20,}/y],
  "age key": [/AGE-SECRET-KEY-1[A-Z0-9]{58}/y],
  "provider key": PROVIDERS.map((prefix) => new RegExp(`${prefix}[A-Za-z0-9]{32,}\\w*`, "y")),
  "JSON Web Token": [/eyJ[\w-]{10,}\.eyJ[\w-]{5,}\.[\w-]{10,}/y],
});

const shapesByInitial = once(() => {
  const shapes = Object.entries(tokens()).flatMap(([rule, shapes]) =>
    shapes.map((shape) => ({ rule, shape, prefix: /^[\w-]+/.exec(shape.source)![0] }))
  );
  return Map.groupBy(shapes, ({ prefix }) => prefix[0]);
});

/** A token starts a run or one of its parts, perhaps behind a diff's sign or a colour code's tail. */
const BEFORE_TOKEN = /[-+]?(?:\d\d?m)?/y;

/** What documentation writes after a prefix to show where a token goes. */
const STAND_IN = /^.{0,16}?(?:x{12}|X{12}|your[_-]|YOUR_)/;

/** Finds providers' tokens in a run that starts at `offset`, and says whether there were any. */
export function findTokens(run: string, offset: number, found: Span[]): boolean {
  const before = found.length;
  for (let start = endOf(matchFrom(BEFORE_TOKEN, run, 0)!); start < run.length;) {
    const match = tokenAt(run, start);
    const end = start + (match?.token.length ?? 0);
    if (match && !STAND_IN.test(match.token)) {
      found.push({ start: offset + start, end: offset + end, rule: match.rule });
    }
    start = nextPart(run, end);
  }
  return found.length > before;
}

/** The place after the next dot or slash. */
function nextPart(run: string, from: number): number {
  let at = from;
  while (at < run.length && run[at] !== "." && run[at] !== "/") at++;
  return at + 1;
}

function tokenAt(run: string, start: number): { rule: string; token: string } | undefined {
  for (const { rule, shape, prefix } of shapesByInitial().get(run[start]) ?? []) {
    const match = run.startsWith(prefix, start) && matchFrom(shape, run, start);
    if (match) return { rule, token: match[0] };
  }
}
