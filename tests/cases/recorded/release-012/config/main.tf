resource "random_id" "release" {
  byte_length = 4
  keepers     = { version = "2.1", channel = "stable" }
}

resource "local_file" "unit" {
  filename = "out/app.service"
  content  = "[Service]\nExecStart=/opt/app/${random_id.release.hex}/run\n"
}

resource "local_file" "limits" {
  filename = "out/limits.conf"
  content  = "app soft nofile 1024\napp hard nofile 65536\napp soft nproc 512\n"
}

resource "local_file" "flags" {
  filename = "out/flags.json"
  content  = jsonencode({ beta = true, regions = ["eu", "us", "ap"], sample = 0.25 })
}

resource "random_password" "queue" {
  length  = 24
  special = false
}

resource "null_resource" "warm" {}

resource "null_resource" "stamp" {
  triggers = { at = timestamp() }
}
