variable "epoch" {}

resource "random_id" "suffix" {
  byte_length = 6
  keepers     = { epoch = var.epoch }
}

output "suffix" {
  value = random_id.suffix.hex
}
