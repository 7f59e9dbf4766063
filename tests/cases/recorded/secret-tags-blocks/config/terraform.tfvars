billing_code = "FAKE-billing-new-3311"
partner_note = "FAKE-partner-new-6621"
contact      = "FAKE-contact-4471"
motto        = "runs every night"
