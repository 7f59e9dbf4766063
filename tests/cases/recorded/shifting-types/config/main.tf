resource "terraform_data" "string_to_object" {
  input = { size = "small", spot = true }
}

resource "terraform_data" "list_to_map" {
  input = { red = 1, green = 2 }
}

resource "terraform_data" "number_to_string" {
  input = "8080"
}

resource "terraform_data" "to_null" {
  input = null
}

resource "terraform_data" "numbers" {
  input = {
    ratio    = 0.30000000000000004
    tiny     = -0.0000000025
    serial   = 18446744073709551617
    enormous = 1e40
    third    = 2 / 3
    steady   = 2.5
  }
}

resource "terraform_data" "odd_keys" {
  input = tomap({
    ""                       = "empty"
    "a = b"                  = "y -> z"
    "app.kubernetes.io/name" = "basket"
    "say \"hi\""             = "(known after apply)"
    "list[0]"                = "}"
    "naïve ключ"             = "# two"
    "new key"                = "same"
    "42"                     = "steady"
  })
}

resource "terraform_data" "long_list" {
  input = tolist([for n in range(20) : "port-${n}" if n != 4 && n != 15])
}

resource "terraform_data" "deep" {
  input = {
    pools = [
      { name = "web", sizes = toset(["s", "m"]), limits = { cpu = 1 } },
      { name = "db", sizes = toset(["l", "xl"]), limits = { cpu = 8, gpu = null } },
      { name = "cache", sizes = toset(["s"]), limits = {} },
    ]
    grid = [[1, 2], [3, 5], []]
  }
}

resource "terraform_data" "empties" {
  input = { extra = [], name = "same" }
}

output "shape" {
  value = { one = 1.5 }
}
