resource "tls_private_key" "ca" {
  algorithm = "ED25519"
}

resource "tls_cert_request" "block" {
  private_key_pem = tls_private_key.ca.private_key_pem
  subject {
    common_name  = "api.example.com"
    organization = "Example Group"
  }
}

resource "tls_cert_request" "list" {
  private_key_pem = tls_private_key.ca.private_key_pem
  dns_names       = ["a.example.com", "b.example.com", "c.example.com", "d.example.com", "new.example.com", "e.example.com", "f.example.com", "g.example.com"]

}

resource "tls_cert_request" "block_added" {
  private_key_pem = tls_private_key.ca.private_key_pem
  dns_names       = ["mail.example.com"]
  subject {
    common_name = "mail.example.com"
  }
}

resource "random_id" "map" {
  byte_length = 4
  keepers     = { image = "2026.11", zone = "a", "disk size" = "20" }
}

resource "random_id" "from_null" {
  byte_length = 4
  prefix      = "web-"
}

resource "random_pet" "to_null" {
}

resource "null_resource" "map_gone" {
}

resource "null_resource" "map_empty" {
  triggers = {}
}

resource "random_shuffle" "zones" {
  input = ["c", "b", "a"]
}

resource "terraform_data" "object" {
  triggers_replace = { db = { engine = "postgres", version = 16 }, replicas = [1, 2] }
}

check "zones" {
  assert {
    condition     = random_shuffle.zones.input[0] == "a"
    error_message = "Zone a is no longer listed first:\n  - see the runbook"
  }
}
