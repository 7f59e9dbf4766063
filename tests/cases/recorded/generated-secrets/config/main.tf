resource "random_password" "db" {
  length  = 32
  special = false
}

resource "tls_private_key" "deploy" {
  algorithm   = "ECDSA"
  ecdsa_curve = "P384"
}

resource "local_sensitive_file" "deploy_key" {
  filename = "out/deploy.pem"
  content  = tls_private_key.deploy.private_key_pem
}

resource "local_sensitive_file" "netrc" {
  filename = "out/netrc"
  content  = "machine git.example.com\nlogin ci\npassword FAKE-netrc-new-7142\n"
}

resource "aws_ssm_parameter" "db" {
  name  = "/shop/db/password"
  type  = "SecureString"
  value = random_password.db.result
}

resource "aws_ssm_parameter" "smtp" {
  name  = "/shop/mail/password"
  type  = "SecureString"
  value = "FAKE-smtp-literal-5530"
}

resource "random_password" "cache" {
  length = 24
}

resource "tls_private_key" "signing" {
  algorithm = "ED25519"
}

resource "local_sensitive_file" "licence" {
  filename = "out/licence"
  content  = "FAKE-licence-body-8812"
}

resource "aws_ssm_parameter" "payments" {
  name  = "/shop/payments/key"
  type  = "SecureString"
  value = "FAKE-payments-literal-9904"
}

output "db_password" {
  value     = random_password.db.result
  sensitive = true
}

output "deploy_public_key" {
  value = tls_private_key.deploy.public_key_pem
}
