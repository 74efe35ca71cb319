import axe from "axe-core";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { tools } from "./tools.ts";

/** Keeps Chromium from calling home. */
const OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
];

export interface Browser extends AsyncDisposable {
  readonly page: Page;
  /** Console errors, dialogs, and requests to any other origin. Those are stopped. */
  readonly incidents: string[];
  /** The serious and critical findings of axe on the present page. */
  audit(): Promise<string[]>;
}

/** A real Chromium, for the pages at the origin of `address`. */
export async function openBrowser(
  address: string,
  options: BrowserContextOptions = {},
): Promise<Browser> {
  const { origin } = new URL(address);
  const browser = await chromium.launch({ executablePath: tools.chromium, args: OFFLINE });
  const page = await browser.newPage(options);
  page.setDefaultTimeout(120_000);
  const incidents: string[] = [];
  page.on("console", (message) => message.type() === "error" && incidents.push(message.text()));
  page.on("pageerror", (error) => incidents.push(error.message));
  page.on("dialog", (dialog) => (incidents.push(dialog.message()), dialog.dismiss()));
  await page.route((url) => url.origin !== origin, (route) => {
    incidents.push(`a request to ${route.request().url()}`);
    return route.abort();
  });
  return {
    page,
    incidents,
    async audit() {
      await page.evaluate(axe.source);
      const { violations }: axe.AxeResults = await page.evaluate("axe.run({ preload: false })");
      return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ id, nodes }) =>
          `${page.url()}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`
        );
    },
    [Symbol.asyncDispose]: () => browser.close(),
  };
}
