//! A generated module as HCL. A reference to an item that is no longer there becomes a literal.

use crate::grammar::{Expression, Form, Item, Kind, Module, Reference, Repetition};

impl Item {
    fn resource_type(&self) -> &'static str {
        match self.kind {
            Kind::TerraformData => "terraform_data",
            Kind::Null => "null_resource",
            Kind::Pet => "random_pet",
            Kind::Integer => "random_integer",
            Kind::File => "local_file",
            Kind::DataSource => "data.null_data_source",
            Kind::Local => "local",
            Kind::Call(_) => "module",
        }
    }

    pub fn address(&self) -> String {
        format!("{}.{}", self.resource_type(), self.name)
    }

    /// Those of the instances that it surely has, as an address writes them.
    pub fn keys(&self) -> Vec<String> {
        match &self.repetition {
            Repetition::None | Repetition::Enabled(true) => vec![String::new()],
            Repetition::Count(count) => (0..*count).map(|index| format!("[{index}]")).collect(),
            Repetition::ForEach(keys) => keys.iter().map(|key| format!("[{key:?}]")).collect(),
            Repetition::Like(_) | Repetition::Enabled(false) => Vec::new(),
        }
    }

    fn attribute(&self, choice: usize) -> &'static str {
        let attributes: &[&str] = match self.kind {
            Kind::TerraformData => &["id", "output", "input"],
            Kind::Null => &["id", "triggers"],
            Kind::Pet => &["id", "keepers"],
            Kind::Integer => &["result", "max"],
            Kind::File => &["id", "content", "filename"],
            Kind::DataSource => &["outputs", "inputs"],
            Kind::Local | Kind::Call(_) => &["out"],
        };
        attributes[choice % attributes.len()]
    }
}

impl Module {
    /// The paths and texts of its file and of those of the modules that it calls.
    pub fn files(&self, folder: &str) -> Vec<(String, String)> {
        let mut text = "variable \"given\" { default = \"none\" }\n".to_owned();
        self.items.iter().for_each(|item| text += &self.block(item));
        text +=
            &format!("output \"out\" {{ value = {} }}\n", self.expression(&self.output, &Repetition::None));
        let mut files = vec![(format!("{folder}main.tf"), text + &self.statements.concat())];
        for item in &self.items {
            if let Kind::Call(module) = &item.kind {
                files.extend(module.files(&format!("{folder}m{}/", item.id)));
            }
        }
        files
    }

    fn item(&self, id: usize) -> Option<&Item> {
        self.items.iter().find(|item| item.id == id)
    }

    fn block(&self, item: &Item) -> String {
        let name = &item.name;
        let header = match item.kind {
            Kind::Local => {
                return format!(
                    "locals {{ {name} = {} }}\n",
                    self.expression(&item.value, &Repetition::None)
                );
            }
            Kind::Call(_) => format!("module {name:?}"),
            Kind::DataSource => format!("data \"null_data_source\" {name:?}"),
            _ => format!("resource {:?} {name:?}", item.resource_type()),
        };
        let mut lines = Vec::from_iter(self.repetition(&item.repetition));
        let arguments = self.arguments(item);
        lines.extend(arguments.iter().map(|(name, value)| format!("{name} = {value}")));
        let dependency = item.depends_on.and_then(|id| self.item(id));
        lines.extend(dependency.map(|other| format!("depends_on = [{}]", other.address())));
        let lifecycle = self.lifecycle(item, arguments[0].0);
        if !lifecycle.is_empty() {
            lines.push(format!("lifecycle {{\n    {}\n  }}", lifecycle.join("\n    ")));
        }
        format!("{header} {{\n  {}\n}}\n", lines.join("\n  "))
    }

    fn repetition(&self, repetition: &Repetition) -> Option<String> {
        match repetition {
            Repetition::None | Repetition::Enabled(_) => None,
            Repetition::Count(count) => Some(format!("count = {count}")),
            Repetition::ForEach(keys) => Some(format!("for_each = toset({keys:?})")),
            Repetition::Like(id) => Some(match self.item(*id) {
                Some(other) if is_repeated(other) => format!("count = length({})", other.address()),
                _ => "count = 1".into(),
            }),
        }
    }

    /// The one that holds its value comes first.
    fn arguments(&self, item: &Item) -> Vec<(&'static str, String)> {
        let (value, other) =
            (self.expression(&item.value, &item.repetition), format!("\"n{}\"", item.neighbour));
        let object = format!("{{ a = {value}, b = {other} }}");
        match &item.kind {
            Kind::TerraformData => {
                let input = match item.form {
                    Form::Plain => value,
                    Form::Object => object,
                    Form::Map => format!("tomap({object})"),
                    Form::Nested => format!("{{ a = {{ x = {value}, y = {other} }}, b = \"b\" }}"),
                    Form::Tuple => format!("[{value}, {other}]"),
                    Form::List => format!("tolist([{value}, {other}])"),
                };
                let trigger = item.trigger.as_ref().map(|trigger| self.expression(trigger, &item.repetition));
                [("input", input)]
                    .into_iter()
                    .chain(trigger.map(|value| ("triggers_replace", value)))
                    .collect()
            }
            // A map that goes through JSON is unknown as a whole if any part of it is.
            Kind::Null if matches!(item.form, Form::Plain) => {
                vec![("triggers", format!("jsondecode(jsonencode({object}))"))]
            }
            Kind::Null => vec![("triggers", object)],
            Kind::Pet => vec![("keepers", object)],
            Kind::Integer => vec![("keepers", object), ("min", "1".into()), ("max", "999999".into())],
            Kind::File => vec![("content", value), ("filename", format!("\"files/{}\"", item.neighbour))],
            Kind::DataSource => vec![("inputs", object)],
            Kind::Local | Kind::Call(_) => vec![("given", value), ("source", format!("\"./m{}\"", item.id))],
        }
    }

    fn lifecycle(&self, item: &Item, argument: &str) -> Vec<String> {
        let (lifecycle, mut lines) = (&item.lifecycle, Vec::new());
        if let Repetition::Enabled(is_enabled) = item.repetition {
            lines.push(format!("enabled = {is_enabled}"));
        }
        if lifecycle.has_condition && !matches!(item.kind, Kind::Call(_)) {
            let condition = "condition = var.given != \"v3\"\n      error_message = \"No.\"";
            lines.push(format!("precondition {{\n      {condition}\n    }}"));
        }
        if !item.is_managed() {
            return lines;
        }
        lines.extend(lifecycle.ignored.map(|steps| match (&item.kind, steps) {
            (_, "all") => "ignore_changes = all".into(),
            (Kind::TerraformData, _) | (Kind::Null | Kind::Pet | Kind::Integer, ".a" | r#"["a"]"#) => {
                format!("ignore_changes = [{argument}{steps}]")
            }
            _ => format!("ignore_changes = [{argument}]"),
        }));
        let trigger = lifecycle.triggered_by.and_then(|reference| self.trigger(reference));
        lines.extend(trigger.map(|trigger| format!("replace_triggered_by = [{trigger}]")));
        lines.extend(lifecycle.creates_first.then_some("create_before_destroy = true".into()));
        lines.extend(lifecycle.prevents_destroy.then_some("prevent_destroy = true".into()));
        lines
    }

    fn trigger(&self, Reference { id, choice }: Reference) -> Option<String> {
        let other = self.item(id).filter(|other| other.is_managed())?;
        match (other.keys().last(), choice / 20) {
            (Some(key), 0) => Some(format!("{}{key}", other.address())),
            (Some(key), 1) => Some(format!("{}{key}.{}", other.address(), other.attribute(choice))),
            (None, 0 | 1) => None,
            _ => Some(other.address()),
        }
    }

    fn expression(&self, expression: &Expression, repetition: &Repetition) -> String {
        match (expression, repetition) {
            (Expression::Variable, _) => "var.given".into(),
            (Expression::Literal(number), _) => format!("\"v{number}\""),
            (Expression::Key, Repetition::Count(_) | Repetition::Like(_)) => "\"k${count.index}\"".into(),
            (Expression::Key, Repetition::ForEach(_)) => "each.key".into(),
            (Expression::Key, _) => "\"k0\"".into(),
            (Expression::Timestamp, _) => "timestamp()".into(),
            (Expression::Reference(Reference { id, choice }), _) => {
                self.item(*id).map_or("\"gone\"".into(), |other| reference(other, *choice))
            }
        }
    }
}

fn is_repeated(item: &Item) -> bool {
    !matches!(item.kind, Kind::Local) && !matches!(item.repetition, Repetition::None | Repetition::Enabled(_))
}

fn reference(other: &Item, choice: usize) -> String {
    let (address, attribute) = (other.address(), other.attribute(choice));
    let value = match (&other.repetition, other.keys().first()) {
        _ if matches!(other.kind, Kind::Local) => return address,
        (Repetition::Enabled(_), _) if choice < 30 => format!("try({address}.{attribute}, null)"),
        (Repetition::Enabled(_), _) => format!("{address}[*].{attribute}"),
        (_, Some(key)) if choice < 30 || key.is_empty() => format!("{address}{key}.{attribute}"),
        (Repetition::ForEach(_), _) => format!("[for one in {address} : one.{attribute}]"),
        _ => format!("{address}[*].{attribute}"),
    };
    format!("jsonencode({value})")
}
