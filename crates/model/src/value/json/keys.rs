//! Lets equal keys share their memory. A large plan has a million of them, and a few hundred that differ.

use std::cell::RefCell;
use std::sync::Arc;

const SLOTS: usize = 2048;
const MAX_LENGTH: usize = 64;

thread_local! {
    /// In each slot, the last key that fell there.
    static RECENT: RefCell<Vec<Arc<str>>> = RefCell::new(vec![Arc::default(); SLOTS]);
}

pub(super) fn shared(key: &str) -> Arc<str> {
    if key.len() > MAX_LENGTH {
        return key.into();
    }
    let hash = key.bytes().fold(0_usize, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    RECENT.with_borrow_mut(|recent| {
        let slot = &mut recent[hash % SLOTS];
        if **slot != *key {
            *slot = key.into();
        }
        Arc::clone(slot)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_of_one_slot_stay_apart() {
        assert!(Arc::ptr_eq(&shared("Aa"), &shared("Aa")));
        assert_eq!(["BB", "Aa"].map(shared), ["BB".into(), "Aa".into()]);
    }
}
