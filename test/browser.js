import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const USUAL = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];
const onPath = (names) =>
  (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
const executablePath =
  process.env.BARDO_CHROMIUM ||
  [...onPath(NAMES), ...USUAL, chromium.executablePath()].find((path) => existsSync(path));

const firefoxPath = process.env.BARDO_FIREFOX || onPath(["firefox-esr", "firefox"]).find((path) => existsSync(path));

export const VIEWS = { desktop: { width: 1280, height: 900 }, phone: { width: 360, height: 740 } };

/** For `describe.skipIf`. Says which tests are left out; with BARDO_NEED_BROWSER set, leaving any out is an error. */
export function lacksBrowser(tests, name = "Chromium") {
  if (name === "Firefox" ? firefoxPath : executablePath) return false;
  const message = `No ${name} was found for ${tests}. Install it, or set BARDO_${name.toUpperCase()} to its path.`;
  if (process.env.BARDO_NEED_BROWSER) throw new Error(message);
  process.stderr.write(`\nLEFT OUT: ${message}\n`);
  return true;
}

export const launch = () => chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });

/** Playwright drives only its own build of Firefox, and Puppeteer the system's. */
export async function launchFirefox() {
  const { launch: launchAny } = await import("puppeteer-core");
  return launchAny({ browser: "firefox", executablePath: firefoxPath, defaultViewport: VIEWS.desktop });
}

/** Opens a file. `problems` gathers console errors, and requests for anything else, which are never sent. */
export async function open(browser, path, options = {}) {
  const page = await browser.newPage({ viewport: VIEWS.desktop, ...options });
  const url = pathToFileURL(path).href;
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  await page.route(
    (other) => other.href !== url && other.protocol !== "blob:",
    (route) => {
      problems.push(`request for ${route.request().url()}`);
      return route.abort();
    },
  );
  await page.goto(url);
  return { page, problems };
}
