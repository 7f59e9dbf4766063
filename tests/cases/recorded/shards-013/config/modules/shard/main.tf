variable "name" {}

resource "random_id" "token" {
  byte_length = 3
  keepers     = { shard = var.name }
}
