import assert from "node:assert/strict";
import { choose, fixture, pageTest, row, shows } from "./site.js";

pageTest("old text and its state show both codes, and the member between them", async (page) => {
  await choose(page, ...["plan.txt", "before.tfstate"].map((name) => fixture(`classic/openstack-fixed-ip-set-dhcp/${name}`)));
  await shows(page.locator(".pair .old"), "1098373873", "confirmed", "ip_address:192.168.199.101;subnet_id:subnet-a;");
  await shows(page.locator(".pair .new"), "2020654439", "confirmed", "ip_address:;subnet_id:subnet-a;");
  await shows(page.locator(".pair .by"), "The code moves with ip_address");
  assert.deepEqual(await page.locator(".pair mark").allTextContents(), ["192.168.199.101", ""]);
});

pageTest("a rule is paired, and another choice changes its codes and collisions", async (page) => {
  await choose(page, fixture("recorded/set-rehash/plan.json"));
  await row(page, "aws_security_group.web").click();
  const identity = page.locator("section.identity");
  await shows(identity.locator(".pair .new mark"), "10.2.0.0/16");
  await shows(identity, "443-443-tcp-false-10.1.0.0/16-https-", "The code moves with cidr_blocks", "would give");
  await identity.getByLabel("Function").selectOption("default");
  await shows(identity.locator(".pair .new"), "from_port:443;");
  for (const member of ["cidr_blocks", "description", "from_port", "to_port"]) {
    await identity.getByRole("checkbox", { name: member, exact: true }).click();
    await identity.locator(".pair .new", { hasText: new RegExp(`(?<!_)${member}:`) }).waitFor({ state: "detached" });
  }
  await shows(identity.locator(".pair"), "collides");
  await identity.getByRole("button", { name: "Reset" }).click();
  await shows(identity.locator(".pair .new"), "443-443-tcp");
});

pageTest("a reordered list has a line for each element", async (page) => {
  await choose(page, fixture("recorded/list-reorder/plan.json"));
  await row(page, "aws_vpc_dhcp_options.main").click();
  await shows(page.locator("section.identity"), "a list, compared by position", "moved", "The values prove a list");
  assert.equal(await page.locator("section.identity svg path").count(), 2);
  assert.ok((await page.locator("section.identity path.moved").boundingBox()).height > 20);
});

pageTest("a set that does not change has its codes in the state", async (page) => {
  await choose(page, fixture("classic/aws011-dynamodb-attribute-edit-unseen/before.tfstate"));
  await page.locator("summary", { hasText: "global_secondary_index" }).click();
  await shows(page.locator(".kept"), "2291036020", "confirmed", "non_key_attributes:();");
});
