variable "billing_code" {
  type      = string
  sensitive = true
}

variable "partner_note" {
  type      = string
  sensitive = true
}

variable "contact" {
  type      = string
  sensitive = true
}

variable "motto" {
  type      = string
  sensitive = false
}

resource "aws_cloudwatch_log_group" "billing" {
  name = "billing"
  tags = { Name = "billing", Code = var.billing_code }
}

resource "aws_ecr_repository" "ledger" {
  name = "ledger-v2"
  tags = { "cost:code" = var.billing_code }
}

resource "aws_sns_topic" "invoices" {
  name = "invoices"
  tags = { Ref = "acct/${var.billing_code}" }
}

resource "aws_s3_bucket_cors_configuration" "drop" {
  bucket = "fresh-drop"
  cors_rule {
    allowed_methods = ["PUT"]
    allowed_origins = ["https://partner.example.com"]
    id              = var.partner_note
  }
}

resource "aws_security_group" "partner" {
  name = "partner"
  ingress {
    description = var.partner_note
    from_port   = 443
    to_port     = 443
    protocol    = "tcp"
    cidr_blocks = ["203.0.113.0/24"]
  }
}

resource "aws_iam_role" "oncall" {
  name               = "oncall"
  description        = var.contact
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })
}

resource "aws_cloudwatch_event_rule" "nightly" {
  name                = "nightly"
  description         = var.motto
  schedule_expression = "rate(1 day)"
}

resource "terraform_data" "connection" {
  input = { host = "ledger.example.com", code = var.billing_code }
}
