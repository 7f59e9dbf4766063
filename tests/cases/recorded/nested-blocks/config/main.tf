resource "aws_dynamodb_table" "orders" {
  name         = "orders"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "pk"
  range_key    = "sk"
  attribute {
    name = "pk"
    type = "S"
  }
  attribute {
    name = "sk"
    type = "S"
  }
  attribute {
    name = "total"
    type = "N"
  }
  local_secondary_index {
    name            = "secondary"
    range_key       = "total"
    projection_type = "KEYS_ONLY"
  }
}

resource "aws_launch_template" "build" {
  name          = "build"
  instance_type = "m5.large"
  block_device_mappings {
    device_name = "/dev/xvda"
    ebs {
      volume_size = 20
    }
  }
  block_device_mappings {
    device_name = "/dev/xvdb"
    ebs {
      volume_size = 250
      volume_type = "gp3"
    }
  }
  credit_specification {
    cpu_credits = "standard"
  }
}

resource "aws_s3_bucket_cors_configuration" "assets" {
  bucket = "fresh-assets"
  cors_rule {
    allowed_methods = ["GET"]
    allowed_origins = ["*"]
  }
  cors_rule {
    allowed_methods = ["PUT", "POST"]
    allowed_origins = ["https://admin.example.com"]
    max_age_seconds = 3600
  }
}

resource "aws_vpc_dhcp_options" "office" {
  domain_name_servers = ["10.1.0.4", "10.1.0.2", "10.1.0.3"]
}

resource "aws_ec2_managed_prefix_list" "partners" {
  name           = "partners"
  address_family = "IPv4"
  max_entries    = 5
  entry {
    cidr        = "192.0.2.0/24"
    description = "north"
  }
  entry {
    cidr        = "198.51.100.0/24"
    description = "south"
  }
}
