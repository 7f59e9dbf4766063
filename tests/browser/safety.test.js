import assert from "node:assert/strict";
import { choose, drop, file, fixture, pageTest, row, shows } from "./site.js";

pageTest("a refusal says why, and what was loaded stays", async (page) => {
  const plan = fixture("recorded/set-rehash/plan.json");
  await choose(page, plan);
  const inputs = [
    ["", "empty"],
    [plan.buffer.subarray(0, 5000), "cut short"],
    ['{"name": "a package"}', "not a plan"],
    [[0x7f, 0x45, 0x4c, 0x46, 2, 1], "binary"],
  ];
  for (const [contents, words] of inputs) {
    await drop(page, file("wrong.json", contents));
    await shows(page.getByRole("alert"), words, "wrong.json was not loaded", "terraform ");
    await shows(row(page, "aws_security_group.web"), "ingress");
  }
});

pageTest("no secret reaches the page, and nothing is stored", async (page) => {
  const { secrets, changes } = JSON.parse(fixture("recorded/sensitive/expect.json").buffer);
  await choose(page, fixture("recorded/sensitive/plan.json"));
  for (const { address } of changes) {
    await row(page, address).click();
    await shows(page.locator(".title"), address);
    const html = await page.content();
    assert.deepEqual(secrets.filter((secret) => html.includes(secret)), []);
  }
  assert.deepEqual(await page.context().storageState({ indexedDB: true }), { cookies: [], origins: [] });
});

pageTest("markup in a plan stays text", async (page) => {
  const markup = "<img src=x onerror=alert(1)>";
  const change = { actions: ["update"], before: { note: "a" }, after: { note: markup } };
  await choose(page, file(markup, JSON.stringify({ resource_changes: [{ address: markup, change }] })));
  await shows(page.locator(".verdict"), markup);
  assert.equal(await page.locator("img").count(), 0);
});
