variable "people" {
  default = ["abe", "bea", "cal", "dot"]
}

variable "pin" {
  default   = "FAKE-pin-note-5082"
  sensitive = true
}

resource "local_file" "profile" {
  count    = length(var.people)
  filename = "out/${var.people[count.index]}-profile.txt"
  content  = "user: ${var.people[count.index]}\nshell: bash\n"
}

resource "local_file" "handbook" {
  filename = "out/README"
  content  = "Ask the desk for access."
}

resource "local_file" "quota" {
  filename = "out/quota.json"
  content  = jsonencode({ disk = 10, groups = ["staff"] })
}

resource "local_file" "rules" {
  filename = "out/rules.json"
  content  = jsonencode({ version = 1, rules = [{ allow = "ssh" }, { allow = "sftp" }] })
}

resource "null_resource" "door" {
  triggers = { code = var.pin }
}

resource "time_offset" "audit" {
  base_rfc3339 = "2026-01-01T00:00:00Z"
  offset_days  = 45
}

moved {
  from = time_offset.review
  to   = time_offset.audit
}

output "people" {
  value = var.people
}
