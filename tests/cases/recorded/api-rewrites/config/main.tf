resource "aws_ssm_parameter" "ami" {
  name           = "/images/base"
  type           = "String"
  insecure_value = "base"
  tier           = "Intelligent-Tiering"
}

resource "aws_vpc" "lab" {
  cidr_block = "10.50.0.0/16"
}

resource "aws_security_group" "lab" {
  name   = "lab"
  vpc_id = aws_vpc.lab.id
}

resource "aws_vpc_security_group_ingress_rule" "ssh" {
  security_group_id = aws_security_group.lab.id
  ip_protocol       = "6"
  from_port         = 22
  to_port           = 22
  cidr_ipv4         = "10.50.0.0/16"
}

resource "aws_vpc_security_group_egress_rule" "all" {
  security_group_id = aws_security_group.lab.id
  ip_protocol       = "-1"
  from_port         = 0
  to_port           = 0
  cidr_ipv4         = "10.0.0.0/8"
}

resource "aws_s3_object" "index" {
  bucket  = "fresh-docs"
  key     = "index.html"
  content = "<h1>Docs</h1>"
  etag    = upper(md5("<h1>Docs</h1>"))
}

resource "aws_s3_object" "notes" {
  bucket        = "fresh-docs"
  key           = "notes.txt"
  content       = "notes"
  cache_control = "max-age=60 "
  metadata      = { owner = " docs team" }
}

resource "aws_route53_health_check" "web" {
  fqdn              = "www.example.com"
  port              = 443
  type              = "HTTPS"
  failure_threshold = 3
  request_interval  = 30
  regions           = ["us-east-1", "us-west-1", "eu-west-1"]
}
