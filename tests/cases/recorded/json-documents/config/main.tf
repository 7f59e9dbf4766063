resource "aws_iam_policy" "uploader" {
  name = "uploader"
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      { Sid = "List", Effect = "Allow", Action = "s3:ListBucket", Resource = "arn:aws:s3:::media" },
      {
        Sid       = "Write"
        Effect    = "Allow"
        Action    = ["s3:PutObject", "s3:AbortMultipartUpload"]
        Resource  = "arn:aws:s3:::media/$${aws:username}/*"
        Condition = { StringEquals = { "aws:RequestedRegion" = "eu-west-1" } }
      },
      { Sid = "Keys", Effect = "Allow", Action = ["kms:Decrypt"], Resource = "*" },
    ]
  })
}

resource "aws_ecs_task_definition" "worker" {
  family = "worker"
  container_definitions = jsonencode([{
    name        = "worker"
    image       = "registry.example.com/worker:1.5.0"
    memory      = 256
    essential   = true
    command     = ["run", "--queue", "default"]
    environment = [{ name = "LOG", value = "info" }, { name = "THREADS", value = "4" }]
  }])
}

resource "aws_cloudwatch_event_rule" "stops" {
  name          = "stops"
  event_pattern = jsonencode({ source = ["aws.ec2"], "detail-type" = ["EC2 Instance State-change Notification"], detail = { state = ["stopped", "terminated"] } })
}

resource "aws_s3_object" "manifest" {
  bucket  = "fresh-site"
  key     = "manifest.json"
  content = "{\n  \"name\": \"site\",\n  \"icons\": [16, 32]\n}\n"
}

resource "aws_ssm_parameter" "hosts" {
  name           = "/app/hosts"
  type           = "String"
  insecure_value = jsonencode(["a.example.com", "b.example.com"])
}

resource "aws_iam_role" "batch" {
  name               = "batch"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "batch.amazonaws.com" } }] })
}
