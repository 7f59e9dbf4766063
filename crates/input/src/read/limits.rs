//! The two limits on an input. Below them, time and memory grow in step with its size.

use std::io::Read;

use whyplan_base::refusal::SHOW_PLAN;
use whyplan_model::value::MAX_DEPTH;

use super::Refusal;

/// For a file, and for what it unpacks to.
pub(super) const MAX_BYTES: u64 = 1 << 30;

/// So much is set aside on a file's word alone.
const MAX_RESERVED: u64 = 1 << 23;

pub fn check_size(size: u64) -> Result<(), Refusal> {
    if size > MAX_BYTES { Err(too_large("This is")) } else { Ok(()) }
}

fn too_large(subject: &str) -> Refusal {
    Refusal::new(format!("{subject} more than 1 GiB, which is the most that whyplan reads."))
        .instead("Plan a part at a time:", "terraform plan -target=module.NAME -out=tfplan")
}

pub(super) fn too_deep() -> Refusal {
    Refusal::new(format!(
        "This nests more than {MAX_DEPTH} levels deep, which is the most that whyplan reads."
    ))
    .instead("No real plan does. Check that this is the file that was meant, or write it again:", SHOW_PLAN)
}

/// Reads what `packed` unpacks to, and takes that from `allowance`. `declared` is the size that the
/// file claims for it, which is checked first and not trusted.
pub(super) fn unpack(packed: impl Read, declared: u64, allowance: &mut u64) -> Result<Vec<u8>, Refusal> {
    let refusal = || too_large("This unpacks to");
    if declared > *allowance {
        return Err(refusal());
    }
    let mut bytes = Vec::with_capacity(declared.min(MAX_RESERVED) as usize);
    packed.take(*allowance + 1).read_to_end(&mut bytes).map_err(|error| {
        Refusal::new(format!("This is compressed, but cut short or damaged: {error}.")).again()
    })?;
    *allowance = allowance.checked_sub(bytes.len() as u64).ok_or_else(refusal)?;
    bytes.shrink_to_fit();
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_false_size_does_not_lift_the_limit() {
        assert!(unpack(std::io::repeat(0), 1, &mut 100).unwrap_err().problem.contains("unpacks to more"));
        assert_eq!(unpack(&b"abc"[..], 1, &mut 3).unwrap(), b"abc");
    }
}
