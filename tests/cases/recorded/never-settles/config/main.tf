resource "aws_vpc" "shared" {
  cidr_block = "10.40.0.0/16"
  tags       = { Name = "shared" }
}

resource "aws_ec2_tag" "cluster" {
  resource_id = aws_vpc.shared.id
  key         = "kubernetes.io/cluster/blue"
  value       = "shared"
}

resource "aws_s3_bucket_policy" "delivery" {
  bucket = "fresh-logs"
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Sid = "Delivery", Effect = "Allow", Principal = { Service = "logging.s3.amazonaws.com" }, Action = "s3:PutObject", Resource = "arn:aws:s3:::fresh-logs/*" }] })
}

resource "aws_s3_bucket_policy" "audit" {
  bucket     = "fresh-logs"
  policy     = jsonencode({ Version = "2012-10-17", Statement = [{ Sid = "Audit", Effect = "Allow", Principal = { Service = "cloudtrail.amazonaws.com" }, Action = "s3:PutObject", Resource = "arn:aws:s3:::fresh-logs/*" }] })
  depends_on = [aws_s3_bucket_policy.delivery]
}

locals {
  build_day = formatdate("YYYY-MM-DD", timestamp())
}

resource "aws_ssm_parameter" "built" {
  name           = "/build/day"
  type           = "String"
  insecure_value = "built on ${local.build_day}"
}

resource "local_file" "htpasswd" {
  filename = "out/htpasswd"
  content  = "viewer:${bcrypt("demo", 4)}"
}

resource "terraform_data" "planned_at" {
  triggers_replace = [plantimestamp()]
}

resource "aws_security_group" "egress" {
  name   = "egress"
  vpc_id = aws_vpc.shared.id
}
