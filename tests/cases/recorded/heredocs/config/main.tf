resource "local_file" "proxy" {
  filename = "out/proxy.conf"
  content  = <<-CONF
    # managed file
    server {
      listen 443 ssl;
      server_name shop.example.com;

      location / {
        proxy_pass http://127.0.0.1:8080;
        proxy_read_timeout 90s;
      }
    }
  CONF
}

resource "terraform_data" "playbook" {
  input = <<-YAML
    packages:
    - curl
    - jq
    - git
    notes: |
      + keep this line
      ~ and this -> that
      # forces replacement
      EOT
      Plan: 9 to add, 9 to change, 9 to destroy.
    retries: 5
  YAML
}

resource "local_file" "batch" {
  filename = "out/run.bat"
  content  = "@echo off\r\ncall build\r\n"
}

resource "local_file" "greeting" {
  filename = "out/greeting.txt"
  content  = "Grüße, \"world\"\n\tこんにちは\nC:\\temp\\new"
}

resource "null_resource" "bootstrap" {
  triggers = {
    shell  = "bash"
    script = "set -e\napt-get update\napt-get install -y caddy\n"
  }
}

resource "local_file" "timer" {
  filename = "out/backup.timer"
  content  = "[Timer]\nOnCalendar=03:00\n\n[Install]\nWantedBy=timers.target\n"
}

output "instructions" {
  value = "1. Log in\n2. Open port 443\n3. Reload\n"
}

output "new_hint" {
  value = "see the timer\nand its unit"
}
