variable "shards" {
  default = ["bravo", "charlie"]
}

module "shard" {
  source = "./modules/shard"
  count  = length(var.shards)
  name   = var.shards[count.index]
}

resource "local_file" "routing" {
  filename = "out/routing.json"
  content  = "{\"mode\":\"hash\",\"seed\":7}"
}

resource "tls_private_key" "peer" {
  algorithm = "ED25519"
}

data "tls_public_key" "peer" {
  private_key_pem = tls_private_key.peer.private_key_pem
}

resource "null_resource" "pin" {
  triggers = { fingerprint = data.tls_public_key.peer.public_key_fingerprint_sha256 }
}

resource "local_file" "notice" {
  filename = "out/notice"
  content  = "Do not edit.\nGenerated.\n"
}

output "shards" {
  value = var.shards
}
