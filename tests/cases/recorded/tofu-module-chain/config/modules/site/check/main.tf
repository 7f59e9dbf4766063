variable "path" {}

data "local_file" "page" {
  filename = var.path
}

resource "null_resource" "publish" {
  triggers = { digest = data.local_file.page.content_sha1 }
}

output "digest" {
  value = null_resource.publish.id
}
