variable "nodes" {
  default = 4
}

resource "random_string" "cluster" {
  length = 10
  number = false
}

resource "terraform_data" "size" {
  input = var.nodes
}

resource "local_file" "members" {
  filename = "out/members"
  content  = "${random_string.cluster.id}: ${terraform_data.size.input}"
  lifecycle {
    precondition {
      condition     = var.nodes % 2 == 1
      error_message = "A quorum needs an odd number of nodes."
    }
  }
}
