module "naming" {
  source = "./modules/naming"
  epoch  = "2026-q4"
}

module "site" {
  source   = "./modules/site"
  for_each = toset(["docs.example.com", "shop"])
  name     = each.key
  suffix   = module.naming.suffix
}

resource "local_file" "inventory" {
  filename = "out/inventory.json"
  content  = jsonencode({ for k, m in module.site : k => m.digest })
}

module "labels" {
  source = "./modules/labels"
  team   = "storefront"
}

resource "terraform_data" "owner" {
  input = module.labels.owner
}

output "digests" {
  value = { for k, m in module.site : k => m.digest }
}
