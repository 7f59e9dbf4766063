// Opens the built site in Chromium, and does what a user would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import { serve } from "./server.js";

let server, browser;

before(async () => {
  server = await serve();
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
});

after(async () => {
  await browser?.close();
  server.close();
});

/** A test of a new page. Each also holds that the page only fetched its own files, and threw nothing. */
export function pageTest(name, body, options = {}) {
  test(name, async (context) => {
    const { home } = server;
    const session = await browser.newContext({ viewport: { width: 1440, height: 880 }, ...options });
    context.after(() => session.close());
    const [requests, faults] = [[], []];
    session.on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
    session.on("response", (response) => response.ok() || faults.push(response.url()));
    const page = await session.newPage();
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    page.on("websocket", (socket) => faults.push(socket.url()));
    await page.goto(home);
    await page.locator(".drop-area").waitFor();
    await body(page);
    assert.ok(requests.some((request) => request.endsWith(".wasm")));
    assert.deepEqual(requests.filter((request) => !request.startsWith(`GET ${home}`) || request.includes("?")), []);
    assert.deepEqual(faults, []);
  });
}

/** Opens `url` on a phone that has never seen the site. */
export async function onPhone(url, body) {
  const session = await browser.newContext({ viewport: { width: 390, height: 844 }, isMobile: true });
  const page = await session.newPage();
  await page.goto(url);
  await body(page).finally(() => session.close());
}

export function fixture(path) {
  return file(basename(path), readFileSync(join(import.meta.dirname, "../cases", path)));
}

export function file(name, contents) {
  return { name, mimeType: "application/octet-stream", buffer: Buffer.from(contents) };
}

/** Waits until the files are read, and the catalogs that they need. */
export async function choose(page, ...files) {
  await page.locator("input[type=file]").first().setInputFiles(files);
  await page.locator(".reading").waitFor({ state: "detached" });
}

export function drop(page, ...files) {
  const plain = files.map(({ name, buffer }) => ({ name, base64: buffer.toString("base64") }));
  return page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const { name, base64 } of files) {
      dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
    }
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, plain);
}

export function paste(page, text) {
  return page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

export function row(page, address) {
  return page.locator(`[data-change=${JSON.stringify(address)}]`);
}

/** Waits until the element holds each of the texts. */
export async function shows(locator, ...texts) {
  for (const text of texts) {
    const isShown = await locator.filter({ hasText: text }).first().waitFor({ timeout: 15_000 }).then(() => true, () => false);
    assert.ok(isShown, `${text} is not in: ${await locator.allInnerTexts()}`);
  }
}

/** Waits until the list has exactly these changes. */
export async function lists(page, addresses) {
  const read = () => page.locator("[data-change]").evaluateAll((rows) => rows.map((row) => row.dataset.change));
  for (let tries = 0; tries < 300 && String(await read()) !== String(addresses); tries++) await page.waitForTimeout(50);
  assert.deepEqual(await read(), addresses);
}

/** The fragment of one of the frozen links. */
export function frozen(name) {
  return String(fixture(`links/${name}.txt`).buffer).trim().replace(/^[^#]*/, "");
}
