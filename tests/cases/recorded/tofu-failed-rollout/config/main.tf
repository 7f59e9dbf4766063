resource "random_pet" "fleet" {
  count   = 2
  keepers = { colour = "green" }
  lifecycle {
    create_before_destroy = true
  }
}

resource "null_resource" "health" {
  triggers = { fleet = join(",", random_pet.fleet[*].id) }
  provisioner "local-exec" {
    command = "exit 0"
  }
}

resource "time_static" "installed" {}

resource "random_uuid" "session" {
  for_each = toset(["eu", "us"])
}

resource "null_resource" "flush" {
  lifecycle {
    replace_triggered_by = [random_uuid.session["eu"]]
  }
}

resource "terraform_data" "schema" {
  input = 42
}

resource "random_integer" "lock" {
  min = 1
  max = 9999
  lifecycle {
    create_before_destroy = true
    replace_triggered_by  = [terraform_data.schema.input]
  }
}
