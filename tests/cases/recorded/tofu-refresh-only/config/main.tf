resource "aws_iam_group" "contractors" {
  name = "contractors"
}

resource "aws_ssm_parameter" "token" {
  name  = "/api/token"
  type  = "SecureString"
  value = "FAKE-token-first-2208"
}

resource "aws_iam_role" "api" {
  name               = "api"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })
}

resource "aws_s3_bucket_versioning" "evidence" {
  bucket = "fresh-evidence"
  versioning_configuration {
    status = "Enabled"
  }
}

output "token_version" {
  value = aws_ssm_parameter.token.version
}
