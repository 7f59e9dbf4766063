module "alerts" {
  source = "./modules/alerts"
}

moved {
  from = aws_sns_topic.pager
  to   = module.alerts.aws_sns_topic.this
}

resource "aws_cloudwatch_log_group" "edge" {
  for_each = toset(["eu west"])
  name     = "edge-eu"
}

moved {
  from = aws_cloudwatch_log_group.edge
  to   = aws_cloudwatch_log_group.edge["eu west"]
}

removed {
  from = aws_iam_user.handed_over
  lifecycle {
    destroy = false
  }
}

resource "aws_sns_topic" "engineers" {
  name = "developers"
}

resource "aws_iam_group" "operations" {
  name = "ops"
}

moved {
  from = aws_iam_group.ops
  to   = aws_iam_group.operations
}

import {
  to = aws_cloudwatch_log_group.cron
  id = "/legacy/cron"
}

resource "aws_cloudwatch_log_group" "cron" {
  name              = "/legacy/cron"
  retention_in_days = 30
}

import {
  to = aws_ecr_repository.tools
  id = "tools"
}

resource "aws_ecr_repository" "tools" {
  name = "tools"
  encryption_configuration {
    encryption_type = "KMS"
  }
}

import {
  to = aws_iam_group.auditors
  id = "auditors"
}

resource "aws_iam_group" "auditors" {
  name = "auditors"
}
