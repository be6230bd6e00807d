// Starts the real server and a real Chromium, and gives each test its own visitors.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const NIMLAB = process.env.NIMLAB ?? join(import.meta.dirname, "../../target/debug/nimlab");
export const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true };
/** A folder to serve scripts and styles from, in place of those in the program, so that a change needs no build. */
const ASSETS = process.env.NIMLAB_ASSETS;

let browser;

before(async () => {
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
});
after(() => browser?.close());

class Server {
  data = mkdtempSync(join(tmpdir(), "nimlab-"));
  #process;

  /** At first on any free port, and after a `kill` on the same. */
  async start() {
    const port = this.url ? new URL(this.url).port : "0";
    this.#process = spawn(NIMLAB, ["serve", "--port", port, "--games", this.data], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    for await (const line of createInterface(this.#process.stdout)) {
      const found = line.match(/(http:\S+\/)#\/owner\/\w+/);
      if (!found) continue;
      [this.ownerUrl, this.url] = found;
      return;
    }
    assert.fail("the server printed no owner's link");
  }

  async kill() {
    if (this.#process.kill("SIGKILL")) await once(this.#process, "exit");
  }
}

const serveFromDisk = (route) => route.fulfill({ path: join(ASSETS, route.request().url().split("/assets/")[1]) });

/**
 * A test with a server of its own. `visit(address, options)` opens a page in a browser that shares nothing with the
 * others, and `owner(address, options)` one that has followed the owner's link. Any error in a console fails the test.
 */
export function scenario(name, body) {
  test(name, { timeout: 420_000 }, async (context) => {
    const [server, errors, visitors] = [new Server(), [], []];
    context.after(async () => {
      await Promise.all(visitors.map((visitor) => visitor.close()));
      await server.kill();
      rmSync(server.data, { recursive: true });
    });
    await server.start();

    async function visit(address = "", options = {}) {
      const visitor = await browser.newContext({ reducedMotion: "reduce", ...options });
      visitors.push(visitor);
      visitor.setDefaultTimeout(process.env.CI ? 60_000 : 10_000);
      if (ASSETS) await visitor.route("**/assets/**", serveFromDisk);
      const page = await visitor.newPage();
      page.on("pageerror", (error) => errors.push(error.stack));
      page.on("console", (message) => {
        // Chromium logs each refusal and each lost connection, which tests bring about.
        const expected = /\/api\//.test(message.location().url) || /^WebSocket connection/.test(message.text());
        if (message.type() === "error" && !expected) errors.push(`${message.text()} ${message.location().url}`);
      });
      await page.goto(new URL(address, server.url).href);
      return page;
    }

    async function owner(address = "", options = {}) {
      const page = await visit(server.ownerUrl, options);
      await sees(page, "You are this server’s owner");
      if (address) await page.goto(new URL(address, server.url).href);
      return page;
    }

    try {
      await body({ server, visit, owner });
    } finally {
      assert.deepEqual(errors, []);
    }
  });
}

/** Waits until the screen shows this text. */
export async function sees(page, text) {
  await page.locator("main, #connection").getByText(text).filter({ visible: true }).first().waitFor();
}

export async function press(page, name) {
  await page.getByRole("button", { name, exact: true }).click();
}

/**
 * Checks the screen with axe-core, and that it is no wider than a small phone. With SCREENSHOTS set to a folder, it
 * leaves pictures there.
 */
export async function audit(page, name) {
  const size = page.viewportSize();
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  const faults = violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(" ")}`);
  for (const [device, width, height] of [
    ["phone", 360, 740],
    ["desktop", 1280, 800],
  ]) {
    await page.setViewportSize({ width, height });
    const used = await page.evaluate(() => document.documentElement.scrollWidth);
    if (used > width) faults.push(`${used} pixels wide on a ${device}`);
    if (!process.env.SCREENSHOTS) continue;
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${device}.png`), fullPage: true });
  }
  await page.setViewportSize(size);
  assert.deepEqual(faults, [], name);
}
