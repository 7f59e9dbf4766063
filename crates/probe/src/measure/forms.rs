//! Forms that a string may have to take, each with two values that differ in meaning.

use crate::value::Value;

pub struct Form {
    /// Words in an attribute's name or in a validator's complaint that suggest this form.
    cues: &'static [&'static str],
    pair: [&'static str; 2],
}

/// Lower-case letters pass most rules for names. Nine of them are not base64, which some providers would decode.
pub const PLAIN: Form = Form { cues: &[], pair: ["whyplanaa", "whyplanbb"] };

/// Endings of names that tell the form. A provider's rules may apply to well-formed values only.
const TELLING_ENDINGS: [&str; 3] = ["_pem", "_version", "_cidr"];

/// Shaped as an IAM policy, which attributes that take any JSON accept too.
pub const JSON: Form = Form {
    cues: &["json", "policy", "yaml"],
    pair: [
        r#"{"Statement":[{"Action":"s3:GetObject","Effect":"Allow","Resource":"whyplana"}],"Version":"2012-10-17"}"#,
        r#"{"Statement":[{"Action":"s3:PutObject","Effect":"Allow","Resource":"whyplanb"}],"Version":"2012-10-17"}"#,
    ],
};

/// The most common first. Of two ranges one holds the other, since growing and shrinking may differ.
const FORMS: [Form; 20] = [
    Form { cues: &["integer", "int", "number", "float", "quantity", "quantities"], pair: ["2", "3"] },
    JSON,
    Form {
        cues: &["arn", "arns"],
        pair: ["arn:aws:iam::123456789012:role/whyplana", "arn:aws:iam::123456789012:role/whyplanb"],
    },
    Form { cues: &["cidr", "prefix"], pair: ["10.0.0.0/16", "10.0.0.0/20"] },
    Form {
        cues: &["rfc3339", "time", "date", "timestamp"],
        pair: ["2090-01-01T00:00:00Z", "2091-01-01T00:00:00Z"],
    },
    Form { cues: &["duration"], pair: ["600s", "1200s"] },
    Form {
        cues: &["projects"],
        pair: ["projects/whyplan/global/things/a", "projects/whyplan/global/things/b"],
    },
    Form { cues: &["bool", "boolean"], pair: ["true", "false"] },
    Form {
        cues: &["uuid", "guid"],
        pair: ["00000000-0000-4000-8000-00000000000a", "00000000-0000-4000-8000-00000000000b"],
    },
    Form { cues: &["url", "uri", "https"], pair: ["https://whyplan.invalid/a", "https://whyplan.invalid/b"] },
    Form { cues: &["ip", "ipv4"], pair: ["192.0.2.1", "192.0.2.2"] },
    Form { cues: &["ipv6"], pair: ["2001:db8::/56", "2001:db8::/64"] },
    Form { cues: &["iso8601", "8601"], pair: ["PT10M", "PT20M"] },
    Form { cues: &["version"], pair: ["1.1.0", "1.2.0"] },
    Form { cues: &["account"], pair: ["123456789012", "123456789013"] },
    Form { cues: &["base64"], pair: ["d2h5cGxhbmE=", "d2h5cGxhbmI="] },
    Form { cues: &["email"], pair: ["a@whyplan.invalid", "b@whyplan.invalid"] },
    Form { cues: &["permission", "octal"], pair: ["0640", "0600"] },
    Form { cues: &["array"], pair: [r#"[{"name":"whyplana"}]"#, r#"[{"name":"whyplanb"}]"#] },
    Form {
        cues: &["pem"],
        pair: [
            "-----BEGIN WHYPLAN-----\nYQ==\n-----END WHYPLAN-----\n",
            "-----BEGIN WHYPLAN-----\nYg==\n-----END WHYPLAN-----\n",
        ],
    },
];

impl Form {
    pub fn values(&self) -> Vec<Value> {
        self.pair.map(Value::text).into()
    }

    pub fn is_suggested_by(&self, text: &str) -> bool {
        text.split(|letter: char| !letter.is_ascii_alphanumeric())
            .any(|word| self.cues.iter().any(|cue| cue.eq_ignore_ascii_case(word)))
    }
}

/// The form that an attribute's name calls for, if any.
pub fn named(name: &str) -> Option<&'static Form> {
    let ending = TELLING_ENDINGS.iter().find(|ending| format!("_{name}").ends_with(*ending))?;
    FORMS.iter().find(|form| form.is_suggested_by(ending))
}

/// Every form, with those that the text suggests first.
pub fn ranked(text: &str) -> Vec<&'static Form> {
    let mut forms: Vec<&Form> = FORMS.iter().collect();
    forms.sort_by_cached_key(|form| !form.is_suggested_by(text));
    forms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cue_is_a_whole_word() {
        assert_eq!(ranked("role_arn is an invalid ARN")[0].cues[0], "arn");
        assert_eq!(ranked("warn")[0].cues[0], "integer");
    }
}
