//! The words of the identity view.

words! {
    /// What an array is.
    Container {
        /// Its elements go by position.
        List = "list", "list";
        /// Its elements go by hash code or by value.
        Set = "set", "set";
        /// The input does not tell.
        Unknown = "unknown", "set or list";
    }
}

words! {
    /// One of the values that an attribute has in the course of a plan.
    Side {
        /// In the state, before the refresh.
        Stored = "stored", "Stored";
        /// As the provider read it.
        Refreshed = "refreshed", "Before";
        /// The constants of the configuration, before any are merged.
        Configured = "configured", "In the config";
        /// As it is to be.
        Planned = "planned", "Planned";
    }
}

words! {
    /// Where an element's code comes from.
    CodeBasis {
        /// The input records it, and the function reproduces it.
        Confirmed = "confirmed", "confirmed";
        /// The input records it, and the function does not give it from what the input shows.
        NotReproduced = "not-reproduced", "not reproduced";
        /// The input records it, and no function that we know gives it.
        FunctionNotKnown = "function-not-known", "function not known";
        /// It is what the function would give.
        Computed = "computed", "computed";
        /// It covers a secret, and is not shown.
        Withheld = "withheld", "withheld";
    }
}

words! {
    /// What becomes of an element.
    Fate {
        /// A member changes, or it gets another code.
        Changed = "changed", "changed";
        /// It is only on the first side.
        Removed = "removed", "removed";
        /// It is only on the second.
        Added = "added", "added";
        /// It changes places with others in a list.
        Moved = "moved", "moved";
        /// It stays, though it may slide along a list.
        Kept = "kept", "kept";
    }
}
