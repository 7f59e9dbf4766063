//! Why a value is not evaluated.

words! {
    /// What keeps whyplan from working a value out. It says nothing of whether Terraform knows the value.
    Gap {
        /// No plan or state that is loaded holds the object.
        Resource = "resource", "needs a resource or data source that no plan or state here holds";
        /// It comes from an object whose own change could not be predicted.
        Undecided = "undecided", "depends on a change that whyplan cannot predict";
        /// The plan's text leaves the attribute out.
        NotShown = "not-shown", "needs a value that the input does not show";
        /// It has no default, and no plan or tfvars file gives it.
        Variable = "variable", "needs a variable that has no value here";
        /// The module's files are not loaded.
        Module = "module", "needs a module that is not loaded";
        /// A file is not loaded, or does not parse.
        File = "file", "needs a file that is not loaded or does not parse";
        /// The workspace, the working folder, the time, or an ephemeral value.
        Surroundings = "surroundings", "depends on where or when Terraform runs";
        /// A provider's function, or one of the few that are not built in.
        Function = "function", "uses a function that whyplan lacks";
        /// A number does not fit 128 bits, or has no end in decimal.
        Precision = "precision", "needs more digits than whyplan keeps";
        /// It would take too long, or nests too deep.
        TooLarge = "too-large", "is too large or too deep to work out";
        /// An expression that it uses fails, or refers to itself.
        Error = "error", "uses an expression that fails";
    }
}
