//! Values that are no secrets, but say whose infrastructure it is. They are known by their form.

use std::collections::HashSet;
use std::net::{Ipv4Addr, Ipv6Addr};

use super::folded;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sort {
    Account,
    Subscription,
    Ip,
    Email,
    /// Named by the user.
    Hidden,
    /// Base64 that holds any of the others.
    Encoded,
}

impl Sort {
    const ALL: [Sort; 6] =
        [Sort::Account, Sort::Subscription, Sort::Ip, Sort::Email, Sort::Hidden, Sort::Encoded];

    pub fn word(self) -> &'static str {
        match self {
            Sort::Account => "account",
            Sort::Subscription => "subscription",
            Sort::Ip => "ip",
            Sort::Email => "email",
            Sort::Hidden => "hidden",
            Sort::Encoded => "encoded",
        }
    }
}

/// The length, sort and number of the stand-in that `text` starts with, such as `<ip-2>`.
pub(super) fn stand_in_at(text: &str) -> Option<(usize, Sort, usize)> {
    let rest = text.strip_prefix('<')?;
    let sort = Sort::ALL.into_iter().find(|sort| rest.starts_with(sort.word()))?;
    let digits = rest[sort.word().len()..].strip_prefix('-')?;
    let after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    let number: u32 = digits[..digits.len() - after.len()].parse().ok()?;
    Some((text.len() - after.strip_prefix('>')?.len(), sort, number as usize))
}

/// The account ids and the like of a whole plan. A value's place there may say what it is, where an excerpt shows it
/// bare.
#[derive(Default)]
pub struct Identifiers {
    pub(super) found: Vec<(String, Sort)>,
    seen: HashSet<(String, Sort)>,
}

impl Identifiers {
    /// Adds those that `text` has. It need not be redacted, as they are only searched for.
    pub fn scan(&mut self, text: &str) {
        self.found.extend(find(text).into_iter().filter(|one| self.seen.insert(one.clone())));
    }
}

const ACCOUNT_LENGTH: usize = 12;
const UUID: [usize; 5] = [8, 4, 4, 4, 12];
const UUID_LENGTH: usize = 36;
/// How far before a UUID its name may stand.
const NAME_REACH: usize = 24;

/// Each such value in `text`, with its sort.
pub(super) fn find(text: &str) -> Vec<(String, Sort)> {
    let mut found = Vec::new();
    // An escape's letter is no part of the word after it.
    let text = &folded::unescaped(text).replace("\\n", " ").replace("\\t", " ").replace("\\r", " ");
    let words = |others: &'static str| {
        text.split(move |c: char| !c.is_ascii_alphanumeric() && !others.contains(c))
            .filter(|word| word.len() > 5)
    };
    found.extend(words("._%+-@").filter_map(email).map(|email| (email.to_owned(), Sort::Email)));
    found.extend(words(":").filter_map(ipv6).map(|ip| (ip.to_owned(), Sort::Ip)));
    for word in words(".-") {
        found.extend(ipv4s(word).into_iter().map(|ip| (ip, Sort::Ip)));
    }
    let mut rest = text.clone();
    let starts = text.match_indices('-').filter_map(|(dash, _)| dash.checked_sub(UUID[0]));
    for at in starts.filter(|&at| text.get(at..at + UUID_LENGTH).is_some_and(is_uuid)) {
        let name =
            String::from_utf8_lossy(&text.as_bytes()[at.saturating_sub(NAME_REACH)..at]).to_lowercase();
        if ["subscription", "tenant"].iter().any(|word| name.contains(word)) {
            found.push((text[at..at + UUID_LENGTH].to_owned(), Sort::Subscription));
        }
        rest.replace_range(at..at + UUID_LENGTH, &" ".repeat(UUID_LENGTH));
    }
    found.extend(accounts(&rest).into_iter().map(|account| (account, Sort::Account)));
    found
}

/// Also between letters, as in `logs123456789012eu`, and in the groups of four that AWS prints. Digits in a longer
/// word that is all hexadecimal are part of an id or a digest.
fn accounts(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| word.len() >= ACCOUNT_LENGTH);
    let words = words
        .filter(|word| word.len() == ACCOUNT_LENGTH || !word.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let plain = words.flat_map(|word| word.split(|c: char| !c.is_ascii_digit())).map(String::from);
    let runs = text.split(|c: char| !c.is_ascii_digit() && c != '-').map(|run| run.trim_matches('-'));
    let grouped =
        runs.filter(|run| run.split('-').map(str::len).eq([4, 4, 4])).map(|run| run.replace('-', ""));
    plain.chain(grouped).filter(|digits| is_account(digits)).collect()
}

/// Twelve digits, as an AWS account or a Google project number has. A size in whole mebibytes is none.
fn is_account(word: &str) -> bool {
    word.len() == ACCOUNT_LENGTH && word.parse::<u64>().is_ok_and(|number| number % (1 << 20) != 0)
}

fn is_uuid(text: &str) -> bool {
    text.as_bytes()[UUID[0]] == b'-'
        && text.split('-').map(str::len).eq(UUID)
        && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

fn email(word: &str) -> Option<&str> {
    let word = word.trim_matches(['.', '-']);
    let (user, domain) = word.rsplit_once('@')?;
    let (_, ending) = domain.rsplit_once('.')?;
    let is_ending = ending.len() > 1 && ending.bytes().all(|byte| byte.is_ascii_alphabetic());
    (is_ending && !["", "git"].contains(&user)).then_some(word)
}

/// Dotted, or with dashes as in the host name `ec2-54-1-2-3`. More than four numbers are a version or an OID.
fn ipv4s(word: &str) -> Vec<String> {
    let dashed = word
        .split_once("ec2-")
        .or_else(|| word.split_once("ip-"))
        .and_then(|(_, rest)| rest.split('.').next())
        .map(|rest| rest.replace('-', "."));
    let is_number = |part: &&str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let mut runs = Vec::from_iter(dashed);
    for piece in word.split('-') {
        let parts: Vec<&str> = piece.split('.').collect();
        runs.extend(parts.split(|part| !is_number(part)).map(|run| run.join(".")));
    }
    runs.retain(|run| run.parse().is_ok_and(is_public));
    runs
}

/// Netmasks, and the halves and quarters of all addresses that routes name, are nobody's.
fn is_public(ip: Ipv4Addr) -> bool {
    let [first, second, ..] = ip.octets();
    let is_shared = first == 100 && (64..128).contains(&second);
    let is_special = first == 0 || first >= 224 || ip.is_loopback() || ip.is_link_local();
    !(ip.is_private() || is_shared || is_special || ip.to_bits().trailing_zeros() >= 30)
}

/// Only `2000::/3` is routed.
fn ipv6(word: &str) -> Option<&str> {
    let is_global = |text: &&str| text.parse().is_ok_and(|ip: Ipv6Addr| ip.segments()[0] >> 13 == 1);
    let labelled = word.split_once(':').map(|(_, rest)| rest);
    [Some(word), word.strip_suffix(':'), labelled].into_iter().flatten().find(is_global)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sort_is_found_inside_other_text() {
        let uuid = "3f2b8c1e-aaaa-4bbb-8ccc-123456789012";
        for (text, value, sort) in [
            ("arn:aws:iam::123456789012:role/a", "123456789012", Sort::Account),
            ("logs-123456789012-eu", "123456789012", Sort::Account),
            ("logs123456789012eu", "123456789012", Sort::Account),
            ("iam%3A%3A123456789012%3Arole", "123456789012", Sort::Account),
            ("Account 1234-5678-9012", "123456789012", Sort::Account),
            ("to=ann%40example.com", "ann@example.com", Sort::Email),
            (&format!("/subscriptions/{uuid}/resourceGroups/a"), uuid, Sort::Subscription),
            (&format!("tenant_id = \"{uuid}\""), uuid, Sort::Subscription),
            ("443-tcp-54.1.2.3/32-", "54.1.2.3", Sort::Ip),
            (r"a\n54.1.2.3:80", "54.1.2.3", Sort::Ip),
            ("ec2-54-1-2-3.compute.amazonaws.com", "54.1.2.3", Sort::Ip),
            ("cidr:2600:1f18:ab::/56", "2600:1f18:ab::", Sort::Ip),
            ("user:ann.lee+tf@example.co.uk.", "ann.lee+tf@example.co.uk", Sort::Email),
        ] {
            assert_eq!(find(text), [(value.to_owned(), sort)], "{text}");
        }
    }

    #[test]
    fn look_alikes_stay() {
        for text in [
            "10.0.0.0/16 172.16.4.2 192.168.1.1 100.64.0.1 169.254.169.254 0.0.0.0/0 128.0.0.0/1 \
             255.255.255.0",
            "1.3.6.1.5.5.7 v1.2.3 ::/0 fd00:1::1 12:30:45 2024:01:02",
            "107374182400 1700000000000 sha256-a123456789012 sg-0a123456789012bcd 4111-1111-1111-1111",
            "id = 3f2b8c1e-aaaa-4bbb-8ccc-123456789012",
            "git@example.com:org/repo left-pad@1.3.0 image@sha256",
        ] {
            assert_eq!(find(text), [], "{text}");
        }
    }
}
