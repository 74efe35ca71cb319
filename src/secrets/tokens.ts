import { endOf, matchFrom, type Span } from "./spans.ts";

/** Tokens that announce themselves. Each is at least 20 characters of `[\w.+/-]`. */
const TOKENS: readonly (readonly [rule: string, shape: RegExp])[] = [
  ["Waymark credential", /hub1\.[\w-]{20,}\.[\w-]{20,}/],
  ["GitHub token", /gh[pousr]_\w{20,}|github_pat_\w{20,}/],
  ["GitLab token", /gl(?:pat|dt|rt|ptt|cbt|oas)-[\w.-]{19,}\w/],
  ["Anthropic key", /sk-ant-[\w-]{16,}/],
  ["OpenAI key", /sk-(?:proj|svcacct|admin|or-v1)-[\w-]{16,}|sk-[A-Za-z0-9]{20,}/],
  ["AWS access key", /A(?:KIA|SIA|BIA|CCA)[A-Z0-9]{16}(?![A-Za-z0-9])/],
  ["Google key", /AIza[\w-]{35}(?![\w+/-])|ya29\.[\w.-]{20,}\w|GOCSPX-[\w-]{20,}/],
  ["Slack token", /x(?:ox[abeoprs]|app)-\d[\w-]{14,}/],
  ["Slack webhook", /T[A-Z0-9]{8,12}\/B[A-Z0-9]{8,12}\/[A-Za-z0-9]{24}(?![\w+/])/],
  ["Discord webhook", /api\/webhooks\/\d{17,20}\/[\w-]{60,}/],
  ["Stripe key", /[rs]k_(?:live|test)_[A-Za-z0-9]{12,}|whsec_[A-Za-z0-9+/]{24,}/],
  ["npm token", /npm_[A-Za-z0-9]{36,}/],
  ["PyPI token", /pypi-AgE[\w-]{40,}/],
  ["Hugging Face token", /hf_[A-Za-z0-9]{30,}/],
  ["SendGrid key", /SG\.[\w-]{20,}\.[\w-]{20,}/],
  ["Twilio key", /SK[0-9a-f]{32}(?![\w+/])/],
  ["DigitalOcean token", /do[opr]_v1_[0-9a-f]{64}/],
  ["Shopify token", /shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32}/],
  ["Databricks token", /dapi[0-9a-f]{32}/],
  ["Supabase token", /sbp_[0-9a-f]{40}|sb_secret_[\w-]{20,}/],
  ["Sentry token", /sntry[su]_[\w+/]{40,}/],
  ["Vault token", /hv[sb]\.[\w-]{24,}/],
  ["Docker token", /dckr_[po]at_[\w-]{20,}/],
  ["Tailscale key", /tskey-[a-z]+-[\w-]{20,}/],
  ["age key", /AGE-SECRET-KEY-1[A-Z0-9]{58}/],
  ["provider key", /(?:gsk_|xai-|pplx-|r8_|lin_api_|ntn_|glsa_|rubygems_)[A-Za-z0-9]{32,}\w*/],
  ["JSON Web Token", /eyJ[\w-]{10,}\.eyJ[\w-]{5,}\.[\w-]{10,}/],
];

/** A token starts a run or one of its parts, perhaps behind a diff's sign or a colour code's tail. */
const TOKEN = new RegExp(
  String.raw`(?:^[-+]?(?:\d\d?m)?|[./])(${TOKENS.map(([, shape]) => shape.source).join("|")})`,
  "g",
);

/** What documentation writes after a prefix to show where a token goes. */
const STAND_IN = /^.{0,16}?(?:x{12}|X{12}|your[_-]|YOUR_)/;

/** Finds providers' tokens in a run that starts at `offset`, and says whether there were any. */
export function findTokens(run: string, offset: number, found: Span[]): boolean {
  const before = found.length;
  for (let match = matchFrom(TOKEN, run, 0); match; match = matchFrom(TOKEN, run, endOf(match))) {
    const token = match[1];
    if (STAND_IN.test(token)) continue;
    const [rule] = TOKENS.find(([, shape]) => token.search(shape) === 0)!;
    const end = offset + endOf(match);
    found.push({ start: end - token.length, end, rule });
  }
  return found.length > before;
}
