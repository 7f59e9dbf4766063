variable "team" {}

resource "terraform_data" "team" {
  input = "team-${var.team}"
}

output "owner" {
  value = terraform_data.team.input
}
