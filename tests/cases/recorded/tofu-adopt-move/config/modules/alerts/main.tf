resource "aws_sns_topic" "this" {
  name         = "pager"
  display_name = "On-call pager"
}
