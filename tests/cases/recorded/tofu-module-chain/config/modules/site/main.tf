variable "name" {}
variable "suffix" {}

locals {
  path = "out/${var.name}-${var.suffix}.txt"
}

resource "local_file" "page" {
  filename = local.path
  content  = "site ${var.name}"
}

module "check" {
  source = "./check"
  path   = local_file.page.filename
}

output "digest" {
  value = module.check.digest
}
