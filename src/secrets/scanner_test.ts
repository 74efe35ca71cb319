import assert from "node:assert/strict";
import * as fc from "fast-check";
import { testKey } from "../../tests/support/keys.ts";
import { BASE62, fakeToken, randomText } from "../../tests/support/secrets.ts";
import { decode, encode } from "../bytes.ts";
import { defaultScanner as scanner } from "./scanner.ts";

const random = (length: number, alphabet?: string) => randomText(`r${length}`, length, alphabet);
const hex = (length: number) => random(length, "0123456789abcdef");
const base64 = (length: number) => random(length, `${BASE62}+/`);
const wrapped = (text: string) => text.replace(/.{64}/g, "$&\n");
const key = await testKey("leaked");

/** The text around each secret, with `§` where it goes. */
const SECRETS: [string, string][] = [
  ["use § to push", fakeToken()],
  ["first line\n§\nthird", fakeToken()],
  ["\u001b[32m§\u001b[0m", fakeToken()],
  ["+§", fakeToken()],
  ["It is §.", `github_pat_${random(22)}_${random(59)}`],
  ["§", `sk-ant-api03-${random(93)}AA`],
  ["key §", `sk-proj-${random(120)}`],
  ["id: §", `AKIA${random(16, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567")}`],
  ["aws_secret_access_key = §", base64(40)],
  ["https://maps.example.com/js?key=§&v=3", `AIza${random(35)}`],
  ["§", `xoxb-${random(12, "0123456789")}-${random(24)}`],
  ["https://hooks.slack.com/services/§", `T0123ABCD/B0123ABCD/${random(24)}`],
  ["§", `sk_live_${random(24)}`],
  ["§", `glpat-${random(20)}`],
  ["//registry.example.com/:_authToken=§", `npm_${random(36)}`],
  ["cookie §;", `eyJ${random(17)}.eyJ${random(60)}.${random(43)}`],
  ["git clone http://§@127.0.0.1:8080/project", `hub1.${random(200)}.${random(400)}`],
  ["https://§@example.com/a.git", hex(40)],
  ["postgres://app:§@db.example.com:5432/app", "hunter2"],
  ["mongodb+srv://app:§@db.example.com/app", "p@ss#w0rd"],
  ["amqp://app:§@queue.example.com", "ab+cd/ef1"],
  ["redis://:§@cache:6379", "opensesame"],
  ["Server=db;User Id=sa;Password=§;Encrypt=true", "opensesame"],
  ["jdbc:mysql://db/app?user=root&password=§&ssl=true", "opensesame"],
  ["PORT=3000\nDB_PASSWORD=§\nDEBUG=true\n", "correcthorse"],
  ["PORT=3000\r\nDB_PASS=§\r\nDEBUG=true", "a;b&c,d)9"],
  ["     2\tSESSION_SECRET=§\n", "pässwörd"],
  ['export ADMIN_PASSWORD="§" # for now', "correct horse battery"],
  ["API_KEY_PROD='§'", hex(32)],
  ["MAILER_KEY=§", "0198f2aa-71c4-7d2e-9a3b-4c5d6e7f8a9b"],
  ["SECRET_TOKEN=§", "supersecretvalue"],
  ["set api_key=§ first", "opensesame"],
  ["apiKey: '§',", "my-secret-key-123"],
  ["DB_PASSWORD=§", "Xk(9pQ[z"],
  ["DB_PASSWORD=§", "correct.horse.battery"],
  ["AUTH_TOKEN=§", hex(16)],
  ["KEY_PASSWORD=§", "open"],
  ["SECRET_KEY_BASE=§", hex(300)],
  ["PGPASSWORD=§ psql -h db", "back\\slash1"],
  ["db:\n  password: §\n  port: 5432", "hunter2"],
  ["  POSTGRES_PASSWORD: §\n", "correcthorse"],
  ["  POSTGRES_PASSWORD: §\n", "supersecret"],
  ["password = §\n", "CorrectHorse"],
  ["password=§", "swordfish"],
  ['{"user": "app", "password": "§"}', "Tr0ub4dor&3"],
  ['const apiKey = "§";', hex(32)],
  ['const apiKey: string = "§";', hex(32)],
  ['db_password: str = "§"', "hunter2"],
  ["SECRET_KEY = '§'", `django-insecure-${random(20)}#$(1)*&=${random(20)}!q`],
  ["password:\t§\t# for now", "CorrectHorse"],
  ["\tapi_key\t\t= §", hex(32)],
  ["config['client_secret'] = '§'", random(20)],
  ['curl -H "Authorization: Bearer §" https://example.com', hex(40)],
  ["Authorization: Basic §", btoa("app:hunter2")],
  ["send Bearer § with it", hex(40)],
  ["x-api-key: §", random(24)],
  ["mysql --password=§ app", "opensesame"],
  ["docker login --password § registry", "hunter2"],
  ['api_key_prod: "§"', hex(32)],
  ["curl -u app:§ https://example.com", "hunter2"],
  ["<server>\n  <username>app</username>\n  <password>§</password>\n</server>", "opensesame"],
  ["<ApiKey>§</ApiKey>", hex(32)],
  ['<add key="Mail:Password" value="§" />', "hunter2"],
  ["env:\n  - name: DB_PASSWORD\n    value: §\n", "correcthorse"],
  ['- name: STRIPE_KEY\r\n  value: "§"', hex(24)],
  ["define( 'DB_PASSWORD', '§' );", "opensesame"],
  ['define("AUTH_KEY",   "§");', "k;Vq+3]x-|Zr8@w"],
  ["machine example.com login app password §", "opensesame"],
  ["machine example.com\n\tlogin app@example.com\n\tpassword §\n", "hunter2"],
  ["mysqldump -h db.example.com -u root -p§ app", "opensesame"],
  ["mysql -uroot -p'§' -e 'select 1'", "p@ss#w0rd"],
  ["CREATE USER 'app'@'%' IDENTIFIED BY '§';", "opensesame"],
  ["ALTER ROLE app WITH PASSWORD '§';", "hunter2"],
  ['curl -H "Cookie: theme=dark; PHPSESSID=§; lang=en"', hex(26)],
  ["set-cookie: connect.sid=§; Path=/", `s%3A${hex(24)}`],
  ["the value is § apparently", random(48)],
  ["before\n§\nafter", key.text.trim()],
  ["§", key.text.trim().replaceAll("\n", "\r\n")],
  ["     1\t§", key.text.trim().replaceAll("\n", "\n     2\t")],
  ["§\n[cut short]", key.text.slice(0, 200)],
  ["DEPLOY=§", btoa(key.text)],
  [
    "§",
    `-----BEGIN RSA ${"PRIVATE"} KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,${
      hex(32)
    }\n\n${wrapped(base64(1590))}\n-----END RSA PRIVATE KEY-----`,
  ],
];

const HARMLESS = [
  `commit ${hex(40)} and ${hex(64)}`,
  "0198f2aa-71c4-7d2e-9a3b-4c5d6e7f8a9b 0198F2AA-71C4-7D2E-9A3B-4C5D6E7F8A9B",
  `toolu_01${random(30)} call_${random(32)} msg_01${random(30)}`,
  `{"id":"${random(40)}","tool_use_id":"${random(41)}","requestId":"${random(42)}"}`,
  `"integrity": "sha512-${base64(86)}=="`,
  `example.com/module v1.2.3 h1:${base64(43)}=`,
  `package/__init__.py,sha256=${random(43)},120`,
  `${key.line} ${key.fingerprint}`,
  await key.signer.sign(encode("message"), "git"),
  `-----BEGIN CERTIFICATE-----\n${wrapped(base64(1000))}\n-----END CERTIFICATE-----`,
  "/var/folders/zz/zyxvpxvq6csfxvn_n0000000000000/T/tmpA8f3Kq/Project2/src/App.tsx",
  `node_modules/.cache/${random(32)}/index.js`,
  "AbstractSingletonProxyFactoryBean2ConfigurationImpl createHTTP2ServerWithTLS13AndALPNSupport",
  "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
  "task-list-is-a-long-hyphenated-name risk-assessment-for-the-second-quarter",
  "API_KEY=$API_KEY TOKEN=${GITHUB_TOKEN} PASSWORD=$(cat file) SECRET=%SECRET% DB_PASSWORD=",
  "token: ${{ secrets.GITHUB_TOKEN }}\npassword: <your password>\nAPI_KEY=your-key-here",
  "postgres://app:${DB_PASSWORD}@db/app https://user:password@example.com ssh://git@example.com",
  "http://localhost:8080/@scope/name http://example.com:443?to=a@example.com",
  "PWD=/home/app/project PASSWORD_FILE=/run/secrets/db TOKEN_URL=https://example.com/token",
  "WAYMARK_KEY=~/.ssh/agent-claude MAX_TOKEN_LENGTH=16384",
  "const password = readPassword(); token = this.scanner.next2; secret: Uint8Array;",
  "password: string;\npassword = options.password\nconnect(password=password, token=access_token)",
  '{"password": "Enter your password", "input_tokens": 123456789, "key": "a1b2c3d4e5f6g7"}',
  "PASSWORD=getpass() API_KEY=process.env.API_KEY TOKEN=os.environ['TOKEN'] CACHE_KEY=user-settings",
  'password: string = ""; token: string = readToken2(); secret: str = os.environ["SECRET"]',
  "<password>${env.DB_PASSWORD}</password> <label>Password</label> <key>CFBundleName2</key>",
  '<input name="password" value="{{old}}"> <add key="TokenUrl" value="https://example.com">',
  "- name: DB_PASSWORD_FILE\n  value: /run/db\n- name: CACHE_KEY\n  value: user-settings",
  "define('DB_PASSWORD', getenv('DB')); define('DB_NAME', 'wordpress1');",
  "mysql -u root -p app; mysql -p$DB_PASSWORD; mkdir -p build2; docker run -p8080:80 mysql",
  "CREATE USER app WITH PASSWORD '${PASSWORD}'; Cookie: theme=midnight-blue-2; sid=<id>",
  "--- PASS: TestRetry2 (0.00s)",
  "Fix the password: validation fails when the token: header is missing",
  `data:image/png;base64,${base64(300)}`,
  `{"type":"image","source":{"type":"base64","data":"${base64(100_000)}"}}`,
  `{"type":"thinking","signature":"${base64(400)}","thoughtSignature":"${base64(200)}"}`,
  `{"encrypted_content":"gAAAAA${random(300, `${BASE62}-_`)}"}`,
  `const HEADER = "-----BEGIN ${"PRIVATE"} KEY-----", FOOTER = "-----END PRIVATE KEY-----";`,
  `ghp_${"x".repeat(36)}`,
];

function nest(text: string, depth: number): string {
  return depth === 0 ? text : JSON.stringify({ id: "1", output: nest(text, depth - 1), n: 1 });
}

Deno.test("each kind of secret is masked, and only it", () => {
  for (const [frame, secret] of SECRETS) {
    const expected = { text: frame.replace("§", "[REDACTED]"), count: 1 };
    assert.deepEqual(scanner.mask(frame.replace("§", () => secret)), expected);
  }
});

Deno.test("a secret is masked under any depth of JSON escaping, and every layer stays valid", () => {
  for (const [frame, secret] of SECRETS) {
    for (const depth of [1, 2, 3]) {
      const expected = { text: nest(frame.replace("§", "[REDACTED]"), depth), count: 1 };
      assert.deepEqual(scanner.maskJson(nest(frame.replace("§", () => secret), depth)), expected);
    }
  }
});

Deno.test("what merely looks random is left alone, escaped or not", () => {
  for (const text of HARMLESS) {
    assert.deepEqual(scanner.mask(text), { text, count: 0 });
    for (const json of [nest(text, 1), nest(text, 2)]) {
      assert.deepEqual(scanner.maskJson(json), { text: json, count: 0 });
    }
  }
});

Deno.test("escapes that other encoders write hide nothing", () => {
  const json = String.raw`["https:\/\/app:hunter2@db","PASSWORD\u003dhunter2\u0022","\\/"]`;
  assert.deepEqual(JSON.parse(scanner.maskJson(json).text), [
    "https://app:[REDACTED]@db",
    'PASSWORD=[REDACTED]"',
    "\\/",
  ]);
});

Deno.test("a key split into an array of lines is masked in each, and counted once", () => {
  const lines = key.text.trim().split("\n").map((line) => `+${line}`);
  const { text, count } = scanner.maskJson(JSON.stringify({ lines, next: "kept" }));
  const expected = lines.map((_, index) => index === 0 ? "+[REDACTED]" : "[REDACTED]");
  assert.deepEqual([JSON.parse(text), count], [{ lines: expected, next: "kept" }, 1]);
});

Deno.test("a line of bytes is masked, and a clean one is not copied", () => {
  const clean = encode('{"a":"é\\/"}');
  assert.equal(scanner.maskLines(clean).bytes, clean);
  const { bytes, count } = scanner.maskLines(encode(`{"a":"é","b":"${fakeToken()}"}`));
  assert.deepEqual([decode(bytes), count], ['{"a":"é","b":"[REDACTED]"}', 1]);
});

Deno.test("a line that is cut short or is no JSON hides no secret, in itself or the next", () => {
  const lines = (secret: string) => `{"a":"${secret} and\n${secret}\n{"b":"${secret}"}\n`;
  const { bytes, count } = scanner.maskLines(encode(lines(fakeToken())));
  assert.deepEqual([decode(bytes), count], [lines("[REDACTED]"), 3]);
});

Deno.test("a finding names the field and the kind, never the secret", () => {
  const record = {
    id: random(40),
    prompt: `use ${fakeToken()}`,
    options: ["yes", "postgres://app:hunter2@db/app"],
    extra: { password: "hunter2", [fakeToken()]: 1 },
  };
  assert.deepEqual(scanner.find(record), [
    { field: "prompt", rule: "GitHub token" },
    { field: "options[1]", rule: "password in a URL" },
    { field: "extra.password", rule: "password or secret" },
    { field: "extra.[REDACTED]", rule: "GitHub token" },
  ]);
});

Deno.test("98 in 100 random strings are caught with no name or prefix to help", () => {
  const samples = Array.from({ length: 1000 }, (_, index) => randomText(`${index}`, 40));
  const caught = samples.filter((sample) => scanner.mask(sample).count === 1).length;
  assert.ok(caught >= 980, `caught ${caught}`);
});

const fragment = fc.oneof(
  fc.constantFrom(
    ...SECRETS.flat(),
    ...SECRETS.map(([frame, secret]) => frame.replace("§", () => secret)),
  ),
  fc.constantFrom("\\", '"', "'", "\n", "\\n", "\\u00", "=", ":", " ", "password", "@", "😀"),
  fc.string({ unit: "binary", maxLength: 4 }),
);
const jumble = fc.array(fragment, { maxLength: 8 }).map((parts) => parts.join(""));

Deno.test("masked JSON is valid whatever it held", async () => {
  await fc.assert(
    fc.property(
      fc.dictionary(jumble, fc.oneof(jumble, fc.integer(), fc.array(jumble))),
      (value) => {
        assert.equal(typeof JSON.parse(scanner.maskJson(JSON.stringify(value)).text), "object");
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("a masked prompt is never refused", async () => {
  await fc.assert(
    fc.property(jumble, (text) => {
      assert.deepEqual(scanner.find({ prompt: scanner.mask(text).text }), []);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

Deno.test("text made to send each rule back over what it has read is still scanned", () => {
  const units = ["token=", "token=a.", 'password="', "://a:", "\\", ".eyJ", "/SG.a", " -u "];
  for (
    const unit of [
      ...units,
      "<a>aaaa</",
      "mysql -p",
      "Cookie: a=; ",
      "login a password ",
      " value:",
    ]
  ) {
    const { text } = scanner.mask(`${unit.repeat(20_000)} ${fakeToken()} @`);
    assert.ok(text.endsWith(" [REDACTED] @"), unit);
  }
});
