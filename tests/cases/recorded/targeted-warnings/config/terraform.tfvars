retired_setting = true
