//! One module before and after an edit, and what a real program planned for it.
//!
//! A case is one text, in which a line such as `#> before main.tf`, `#> after main.tf` or `#> both m/main.tf` starts
//! a file. The root module calls it as `module.case`. The file `root.tf` goes into the root module, for `import`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Terraform,
    OpenTofu,
}

#[derive(Serialize, Deserialize)]
pub struct Recording {
    /// The program's error, if it would not plan.
    pub refusal: Option<String>,
    /// By address.
    pub actions: BTreeMap<String, String>,
    /// Once the config before was applied.
    pub state: Value,
}

impl Tool {
    pub const ALL: [Self; 2] = [Self::Terraform, Self::OpenTofu];

    pub fn program(self) -> &'static str {
        match self {
            Self::Terraform => "terraform",
            Self::OpenTofu => "tofu",
        }
    }

    pub fn registry(self) -> &'static str {
        match self {
            Self::Terraform => "registry.terraform.io",
            Self::OpenTofu => "registry.opentofu.org",
        }
    }
}

impl Case {
    /// The paths and texts of one `side`, with the module called `call` and in a folder of that name.
    pub fn files(&self, side: &str, call: &str) -> Vec<(String, String)> {
        let mut root = format!("module \"{call}\" {{\n  source = \"./{call}\"\n}}\n");
        let mut files = Vec::new();
        for section in self.text.split("#> ").skip(1) {
            let (header, text) = section.split_once('\n').unwrap();
            match header.split_once(' ').unwrap() {
                (when, _) if when != side && when != "both" => {}
                (_, "root.tf") => root += &text.replace("module.case", &format!("module.{call}")),
                (_, path) => files.push((format!("{call}/{path}"), text.to_owned())),
            }
        }
        files.push((format!("{call}.tf"), root));
        files
    }
}
