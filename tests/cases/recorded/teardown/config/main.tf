variable "webhook" {
  default   = "FAKE-webhook-1187"
  sensitive = true
}

resource "random_password" "admin" {
  length  = 18
  special = false
}

resource "time_offset" "expiry" {
  offset_days = 14
}

resource "local_file" "settings" {
  count    = 2
  filename = "out/preview-${count.index}.json"
  content  = jsonencode({ index = count.index, features = ["search", "cart"], limits = { rps = 2.5 } })
}

resource "terraform_data" "notify" {
  input = { url = var.webhook, body = "Preview is up\nEnjoy\n" }
}

output "admin_password" {
  value     = random_password.admin.result
  sensitive = true
}

output "files" {
  value = local_file.settings[*].filename
}
