import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { choose, file, fixture, lists, onPhone, pageTest, row, shows } from "./site.js";

pageTest("a config and a state give a predicted plan, which follows an edit", async (page) => {
  await choose(page, fixture("predict/random/config/main.tf"), fixture("predict/random/before.tfstate"));
  await shows(page.locator(".headline"), "Predicted: 11 changes");
  await row(page, "random_string.length").click();
  await shows(page.locator(".pane"), "predicted", "length requires replacement");
  await page.getByRole("link", { name: "Edit the config" }).click();
  const text = page.getByLabel("The file's text");
  await page.waitForFunction(() => document.querySelector(".editor textarea").value.includes("random_pet"));
  await text.fill(`${await text.inputValue()}resource "random_id" "new" {\n  byte_length = 4\n}\n`);
  await shows(page.locator(".followed"), "Predicted: 12 changes", "random_id.new");
  await text.fill("resource {");
  await shows(page.getByRole("alert"), "does not parse");
  await lists(page, []);
});

async function openPort(page) {
  await page.getByRole("button", { name: "A list or a set?" }).click();
  await shows(page.locator(".lab .verdict"), "diffs forever", "in another order");
}

pageTest("a list becomes a set in the lab, and the verdict changes", async (page) => {
  await openPort(page);
  await page.getByLabel("List or set: fixed_ip", { exact: true }).selectOption("set");
  await shows(page.locator(".lab .verdict"), "settles");
  await shows(page.locator('[data-variant="List, unsorted addresses"]'), "settles");
  await page.getByRole("button", { name: "Set, one DHCP address" }).click();
  await shows(page.locator(".rounds"), "2020654439", "1098373873");
  await page.getByLabel("Not in the hash: fixed_ip.ip_address").check();
  await shows(page.locator(".lab .verdict"), "settles");
});

pageTest("a scenario is saved, and shared as a link", async (page) => {
  await openPort(page);
  await page.getByLabel("Name of the variant").fill("<b>Mine</b>");
  const [saved] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Save as a file" }).click()]);
  await page.getByRole("button", { name: "Share" }).click();
  await shows(page.locator(".contents"), "<b>Mine</b>");
  await onPhone(await page.getByLabel("The link", { exact: true }).inputValue(), (phone) => shows(phone.locator(".variants"), "<b>Mine</b>", "diffs forever"));
  await page.reload();
  await choose(page, file("saved.json", await readFile(await saved.path())));
  await shows(page.locator(".variants"), "<b>Mine</b>");
});

pageTest("a change opens in the lab, and Back returns to it", async (page) => {
  await choose(page, ...["plan.txt", "before.tfstate"].map((name) => fixture(`classic/openstack-fixed-ip-set-dhcp/${name}`)));
  await page.getByRole("button", { name: "Open in lab" }).click();
  await shows(page.locator(".lab .verdict"), "diffs forever");
  assert.match(await page.getByLabel("Config", { exact: true }).inputValue(), /subnet_id = "subnet-a"/);
  await page.goBack();
  await shows(page.locator(".pane h2"), "openstack_networking_port_v2.port");
});

pageTest("a resource in a module named data opens in the lab, and a data source does not", async (page) => {
  const change = (address, action) => ({ address, change: { actions: [action], before: { size: 1 }, after: { size: 2 } } });
  const plan = { resource_changes: [change("module.data.example_disk.a", "update"), change("data.example_disk.b", "read")] };
  await choose(page, file("plan.json", JSON.stringify(plan)));
  await row(page, "data.example_disk.b").click();
  await shows(page.locator(".pane h2"), "data.example_disk.b");
  assert.equal(await page.getByRole("button", { name: "Open in lab" }).count(), 0);
  await row(page, "module.data.example_disk.a").click();
  await page.getByRole("button", { name: "Open in lab" }).click();
  await page.locator(".lab .verdict").first().waitFor();
});

pageTest("the splat is tried in the lab's console", async (page) => {
  await page.getByRole("button", { name: "A splat over a nested list" }).click();
  await shows(page.locator(".answer"), "the index applies to each element");
  await page.getByRole("button", { name: "Try it" }).click();
  await shows(page.locator(".answer .result"), "web-1");
});
