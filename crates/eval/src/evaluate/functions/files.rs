//! Functions that read the files which came with the configuration.

use whyplan_base::Gap;
use whyplan_model::config::{native, paths};

use super::{encoding, fail, string};
use crate::evaluate::fault::{Outcome, Stop};
use crate::evaluate::pending;
use crate::evaluate::scope::Scope;
use crate::evaluate::val::{Entry, Val};

/// Each is `file` and the name of an encoding.
const READERS: [&str; 9] = [
    "file",
    "fileexists",
    "filebase64",
    "filebase64sha256",
    "filebase64sha512",
    "filemd5",
    "filesha1",
    "filesha256",
    "filesha512",
];

pub(super) fn has(name: &str) -> bool {
    READERS.contains(&name)
}

impl Scope<'_> {
    /// A file that is not loaded may still exist.
    fn contents(&self, path: &Val) -> Outcome<&[u8]> {
        let (config, path) = (&self.evaluator.config, path.text()?);
        let path = paths::joined(&config.folder, &path);
        let alone = || config.readable.get(paths::split(&path).1);
        // A saved plan does not say where its folder is.
        let by_ending = || {
            config
                .readable
                .iter()
                .find(|(name, _)| config.is_recorded && name.ends_with(&format!("/{path}")))
                .map(|(_, bytes)| bytes)
        };
        Ok(config.readable.get(&path).or_else(alone).or_else(by_ending).ok_or(Gap::File)?)
    }

    /// Or stops, for any other function that we lack.
    pub(super) fn read_file(&self, name: &str, arguments: &[Val]) -> Outcome {
        let text = |path: &Val| {
            std::str::from_utf8(self.contents(path)?).or_else(|_| fail("The file is not UTF-8 text."))
        };
        match (name, arguments) {
            ("file", [path]) => string(text(path)?),
            ("fileexists", [path]) => self.contents(path).map(|_| Val::bool(true)),
            (_, [path]) if has(name) => encoding::digest(&name["file".len()..], self.contents(path)?),
            ("templatefile", [path, values]) => self.rendered(text(path)?, values),
            ("templatestring", [template, values]) => self.rendered(&template.text()?, values),
            ("abspath" | "pathexpand", _) => Err(Gap::Surroundings.into()),
            ("fileset", _) => Err(Gap::File.into()),
            _ => Err(Gap::Function.into()),
        }
    }

    fn rendered(&self, text: &str, values: &Val) -> Outcome {
        const MAX_VALUES: usize = 200;
        fn bind(scope: Scope, entries: &[Entry], inside: &dyn Fn(Scope) -> Outcome) -> Outcome {
            let Some(((name, value), rest)) = entries.split_first() else { return inside(scope) };
            scope.binding(name, value.clone(), |scope| bind(scope, rest, inside))
        }
        self.run.spend(if values.entries().len() > MAX_VALUES { usize::MAX } else { text.len() })?;
        let node = native::template(text, 0..0).ok_or(Gap::File)?;
        // The cure of a fault would point into the template, and not into the config.
        let render = |scope: Scope| scope.evaluate(&node).map_err(|fault| fault.message.into());
        let result = bind(self.in_frame(self.frame), values.entries(), &render)?;
        pending::deep(&[&result]).map_or(Ok(result), |pending| Err(Stop::Pending(pending)))
    }
}
