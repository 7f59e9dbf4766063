resource "aws_cloudwatch_log_group" "jobs" {
  name = "jobs"
}

resource "aws_ssm_parameter" "log_arn" {
  name           = "/jobs/log-arn"
  type           = "String"
  insecure_value = aws_cloudwatch_log_group.jobs.arn
}

resource "aws_ssm_parameter" "limits" {
  name           = "/jobs/limits"
  type           = "String"
  insecure_value = jsonencode({ rate = 10, burst = 50 })
}

resource "aws_ssm_parameter" "banner" {
  name           = "/jobs/banner"
  type           = "String"
  insecure_value = "Welcome\nAll systems normal\nCall the desk"
  lifecycle {
    ignore_changes = [insecure_value]
  }
}

resource "local_file" "banner" {
  filename = "out/banner.txt"
  content  = aws_ssm_parameter.banner.insecure_value
}

resource "aws_ecr_repository" "jobs" {
  name = "jobs"
  image_scanning_configuration {
    scan_on_push = true
  }
}

resource "aws_iam_user" "robot" {
  name = "robot"
  tags = { Team = "jobs" }
  lifecycle {
    ignore_changes = [tags["last reviewed"]]
  }
}

output "limits_version" {
  value = aws_ssm_parameter.limits.version
}

output "scanning" {
  value = aws_ecr_repository.jobs.image_scanning_configuration
}
