# What the expressions of answers.txt refer to. Nothing is applied, so the id is unknown.
resource "terraform_data" "u" {}

locals {
  u = terraform_data.u.id
  l = [{ a = [1, 2], n = "x" }, { a = [3, 4], n = "y" }]
  o = { a = 1, b = "two" }
  s = sensitive("abcdefgh")

  repeated = { a = 1, "b" = 2, a = 3, "b" = 4 }
  template = "greeting.tftpl"
  huge     = 1e400 > 1e399
  indented = <<-EOT
    one
      two ${1 + 1}
    %{~ for x in ["a", "b"] ~}
    - ${x}
    %{~ endfor ~}

    end $${x}
  EOT
}

variable "typed" {
  type = map(object({
    port = optional(number, 80)
    tags = optional(map(string), {})
    rule = optional(object({ on = optional(bool, true) }))
    ids  = optional(set(string))
  }))
  default = { a = { port = "8080", tags = { n = 1 }, rule = {}, ids = ["b", "a", "b"] }, b = { port = null } }
}

variable "anything" {
  type    = list(any)
  default = [1, "a", true]
}
