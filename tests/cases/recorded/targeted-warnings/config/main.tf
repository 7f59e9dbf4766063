resource "random_string" "bucket" {
  length  = 12
  special = false
  number  = true
}

resource "local_file" "backend" {
  filename = "out/backend.hcl"
  content  = "bucket = \"state-${random_string.bucket.result}\"\n"
}

resource "terraform_data" "replicas" {
  input = 1
}

resource "terraform_data" "left_out" {
  input = "after"
}

check "redundancy" {
  assert {
    condition     = terraform_data.replicas.input >= 2
    error_message = "Fewer than two replicas:\n  - a restart will cause downtime"
  }
}

removed {
  from = random_pet.given_away
  lifecycle {
    destroy = false
  }
}
