import { deepEqual, equal, match, ok } from "node:assert/strict";
import { generatePoints } from "../scripts/bench/inputs/points.ts";
import { openBrowser } from "./support/browser.ts";
import { Sandbox, WAYMARK } from "./support/sandbox.ts";
import { Daemon, startServer } from "./support/server.ts";
import { pagesOf, showcase } from "./support/showcase.ts";
import { onPath, ROOT, tools } from "./support/tools.ts";

const inChromium = { ignore: !tools.chromium, sanitizeOps: false, sanitizeResources: false };

const MARKUP = ` "'><img src=x onerror=alert(1)><script>alert(2)</script></title></pre>\n\n` +
  "[link](javascript:alert(3)) ![image](/beacon) <a href=/beacon>x</a> $(touch ran) `touch ran`";

async function web(box: Sandbox, cwd: string) {
  const daemon = new Daemon(box, [...WAYMARK, "web", "--port", "0"], { cwd });
  const [url] = await daemon.says(/http:\S+(?=\/$)/m);
  return Object.assign(daemon, { url });
}

for (const [colorScheme, width] of [["light", 1280], ["dark", 360]] as const) {
  Deno.test(`every page is sound and fits, ${colorScheme} at ${width} px`, inChromium, async () => {
    using box = new Sandbox();
    const shown = await showcase(box, "client");
    await using server = await web(box, "client");
    await using browser = await openBrowser(server.url, {
      colorScheme,
      viewport: { width, height: 800 },
    });
    for (const path of pagesOf(shown)) {
      equal((await browser.page.goto(server.url + path))!.status(), 200, path);
      deepEqual(await browser.audit(), []);
      equal(await browser.page.evaluate("document.documentElement.scrollWidth"), width, path);
    }
    deepEqual(browser.incidents, []);
  });
}

Deno.test("markup in a prompt, a title or a file name stays text", inChromium, async () => {
  using box = new Sandbox();
  const shown = await showcase(box, "client", MARKUP);
  await using server = await web(box, "client");
  // With the policy off, it is the escaping alone that is tested.
  await using browser = await openBrowser(server.url, { bypassCSP: true });
  const { page } = browser;
  let showing = 0;
  for (const path of pagesOf(shown)) {
    const response = (await page.goto(server.url + path))!;
    equal(response.status(), 200, path);
    match(response.headers()["content-security-policy"], /^default-src 'none'; style-src 'sha256-/);
    equal(await page.locator("script, img, [href^=javascript], [href$=beacon]").count(), 0, path);
    if ((await page.locator("main").textContent())!.includes("<img src=x")) showing++;
  }
  ok(showing >= 15, `only ${showing} pages showed the markup`);
  deepEqual(browser.incidents, []);

  await page.goto(server.url);
  const command = await page.locator(".command", { hasText: "idempotency" }).textContent();
  const { stdout } = await box.run(["sh", "-c", `waymark() { printf %s "$7"; }; ${command}`]);
  equal(stdout, `--chose=only with an idempotency key${MARKUP.replaceAll("\n", " ")}`);
});

Deno.test("a search goes through a long history with no click", inChromium, async () => {
  using box = new Sandbox();
  const { points } = generatePoints(box, "long", 700, 1);
  const { manifest } = JSON.parse(await box.ok("long", "point", "show", points[0], "--json"));
  await using server = await web(box, "long");
  await using browser = await openBrowser(server.url);
  const { page } = browser;
  await page.goto(`${server.url}/points?q=xyzzy`);
  await page.getByText("No further conversation holds that text.").waitFor();
  await page.getByRole("searchbox").fill(manifest.title);
  await page.keyboard.press("Enter");
  match((await page.locator("a.title").first().getAttribute("href"))!, new RegExp(points[0]));
  deepEqual(browser.incidents, []);
});

Deno.test("the pages work by keyboard", inChromium, async () => {
  using box = new Sandbox();
  const { point } = await showcase(box, "client");
  await using server = await web(box, "client");
  await using browser = await openBrowser(server.url);
  const { page } = browser;
  await page.goto(`${server.url}/points/${point}`);
  for (const key of ["Tab", "Enter", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  match(await page.locator("details[open] pre").innerText(), /deno test/);
});

Deno.test("`waymark web` shows nothing without the address it printed", inChromium, async () => {
  using box = new Sandbox();
  const shown = await showcase(box, "client");
  await using server = await web(box, "client");
  await using other = await web(box, "client");
  const { origin, pathname: secret } = new URL(server.url);
  for (const guess of ["", "/client", secret.slice(0, -1), new URL(other.url).pathname]) {
    for (const path of pagesOf(shown)) {
      const response = await fetch(origin + guess + path);
      equal(response.status, 403, guess + path);
      match(await response.text(), /^error: these pages are private\nhint: [^/]*$/);
    }
  }

  await using browser = await openBrowser(origin);
  const { page } = browser;
  await page.goto(`${server.url}/`);
  await page.getByRole("link", { name: "Points" }).click();
  await page.locator("[name=q]").fill("retry");
  await Promise.all([page.waitForURL(/q=retry/), page.keyboard.press("Enter")]);
  await page.locator('main a[href*="/points/"]').first().click();
  await page.waitForURL(`${server.url}/points/*`);
  match(await page.locator("main").innerText(), /retry/i);
  // Neither would keep the secret from another port of this host.
  deepEqual([await page.evaluate("document.referrer"), await page.context().cookies()], ["", []]);
  deepEqual(browser.incidents, []);
});

Deno.test(
  "`waymark web` answers to no other name than loopback's",
  { ignore: !onPath("curl") },
  async () => {
    using box = new Sandbox();
    await using server = await web(box, box.init("client"));
    const statusFor = async (host: string) =>
      (await box.run([
        "curl",
        "-s",
        "-o",
        "page",
        "-w",
        "%{http_code}",
        "-H",
        `Host: ${host}`,
        server.url,
      ])).stdout;
    deepEqual([await statusFor("localhost"), await statusFor("rebound.example.com")], [
      "200",
      "421",
    ]);
  },
);

Deno.test(
  "an operator walks from a fleet's overview to a prompt, its Point and the diff",
  inChromium,
  async () => {
    using box = new Sandbox();
    const fleet = [
      Deno.execPath(),
      "task",
      "--config",
      `${ROOT}/deno.json`,
      "fleet",
      "fleet",
      "--tasks",
      "3",
    ];
    const ran = await box.run(fleet);
    equal(ran.code, 0, ran.stderr);
    await using server = await startServer(box, { root: "fleet/hub" });
    const password = await box.ok(
      "fleet/hub",
      "credential",
      "project",
      "--key",
      "../keys/operator",
    );
    await using browser = await openBrowser(server.url, {
      httpCredentials: { username: "operator", password },
    });
    const { page } = browser;
    const follow = async (link: string, expected: RegExp) => {
      const target = page.locator(`main ${link}`).first();
      await Promise.all([page.waitForEvent("load"), target.click()]);
      match(await page.locator("main").innerText(), expected);
      deepEqual(await browser.audit(), []);
    };

    await page.goto(`${server.url}/project/`);
    deepEqual(await browser.audit(), []);
    await follow('a[href*="/pulls/"]', /merged this as[^]*approved[^]*Commits, and why[^]*signed/);
    const [prompt, diff] = await Promise.all(
      [".prompt", ".diff"].map((part) => page.locator(part).first().innerText()),
    );
    const showsPrompt = new RegExp(RegExp.escape(prompt));
    await follow('a[href*="/sessions/"]', showsPrompt);
    await follow('a[href*="/points/"]', showsPrompt);
    await follow('a[href*="/commit/"]', showsPrompt);
    equal(await page.locator(".diff").first().innerText(), diff);
    deepEqual(browser.incidents, []);
  },
);
