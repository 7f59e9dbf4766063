//! The causes that a finding can name.

words! {
    /// Why something differs. An *origin* says who made two values differ, a *shape* says what sort
    /// of difference it is, and the rest apply to a whole resource.
    Cause {
        /// Origin: the configuration asks for another value, and nothing else explains it.
        ConfigChanged = "config-changed", "config differs";
        /// Origin: changed outside Terraform, and the plan puts it back.
        DriftReverted = "drift-reverted", "drift put back";
        /// Origin: the remote holds a value that the configuration does not mention.
        RemoteDefault = "remote-default", "filled in by the API";
        /// Origin: the same inside a set element, whose identity therefore moves.
        SetComputedMember = "set-computed-member", "member filled in by the API";
        /// Origin: the configuration has a value that the state never holds.
        NotReadBack = "not-read-back", "not read back";
        /// Origin: the provider marks its own attribute unknown.
        ComputedUnknown = "computed-unknown", "recomputed by the provider";
        /// Origin: it refers to something that is not known until apply.
        UnknownUpstream = "unknown-upstream", "waits for another resource";
        /// Origin: it refers to something that has a new value.
        UpstreamChanged = "upstream-changed", "follows another resource";
        /// Origin: `timestamp()`, `uuid()` or `bcrypt()`.
        ImpureFunction = "impure-function", "new on every run";
        /// Origin: two resources manage one remote thing.
        CompetingOwner = "competing-owner", "two owners";
        /// Origin: the API keeps another value than the one written.
        WriteIgnored = "write-ignored", "API keeps another value";
        /// Origin: an input differs on each run.
        UnstableInput = "unstable-input", "input differs each run";
        /// Origin: the provider has a new attribute or default.
        ProviderUpgrade = "provider-upgrade", "new provider default";

        /// Shape: the same elements in another order.
        ListReordered = "list-reordered", "reordered";
        /// Shape: a member changed, so a whole set element is removed and added.
        SetElementChanged = "set-element-changed", "set element changed";
        /// Shape: an untouched set element is shown removed and added too.
        SetSiblingNoise = "set-sibling-noise", "untouched siblings";
        /// Shape: configured set elements share an identity and collapse.
        SetCollision = "set-collision", "set elements collapse";
        /// Shape: null against `[]`, `{}`, `""`, 0 or false.
        NullVsEmpty = "null-vs-empty", "null against empty";
        /// Shape: another spelling.
        EquivalentValue = "equivalent-value", "another spelling";
        /// Shape: only the sensitive mark changes.
        SensitivityOnly = "sensitivity-only", "sensitive mark only";

        /// In the configuration and not in the state.
        Added = "added", "added";
        /// In the state and not in the configuration.
        Removed = "removed", "removed";
        /// The object is gone, so it is created again.
        DeletedOutside = "deleted-outside", "deleted outside Terraform";
        /// Objects slide along the indices of a `count`.
        IndexShift = "index-shift", "index shift";
        /// One object under a new address, with no `moved` block.
        Renamed = "renamed", "renamed";
        /// The state follows a new address.
        Moved = "moved", "moved";
        /// An existing object is taken into the state.
        Imported = "imported", "imported";
        /// Dropped from the state, and not destroyed.
        Forgotten = "forgotten", "forgotten";
        /// Marked as damaged.
        Tainted = "tainted", "tainted";
        /// Named in `-replace`.
        ReplaceRequested = "replace-requested", "replacement requested";
        /// Something in its `replace_triggered_by` changes.
        ReplaceTriggered = "replace-triggered", "replacement triggered";
        /// A data source that cannot be read until apply.
        DeferredRead = "deferred-read", "read deferred";
        /// Left over from a replacement that failed half way.
        Deposed = "deposed", "deposed";
        /// An action is planned, but no value shows why.
        InvisibleChange = "invisible-change", "no visible change";

        /// Warning: Terraform refuses an expression, or reads it otherwise than it was meant.
        UnsupportedExpression = "unsupported-expression", "unsupported expression";
        /// Warning: an edit plans nothing, because the member lies outside its set's hash.
        EditHiddenByHash = "edit-hidden-by-hash", "edit hidden by the hash";
        /// Warning: a path in `ignore_changes` cannot be followed, and is passed over without a word.
        IgnoreSkipped = "ignore-skipped", "ignore_changes does nothing";
        /// Warning: brackets on an object in `ignore_changes` ignore all of it, and not one member.
        IgnoreWidened = "ignore-widened", "ignore_changes ignores more";
    }
}
