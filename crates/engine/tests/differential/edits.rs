//! A case from a seed: a random module, and a few of the edits that people make. Some of them Terraform refuses.

use crate::case::{Case, Tool};
use crate::grammar::{Draw, Item, Kind, Module, Repetition};

pub fn generate(tool: Tool, seed: u64) -> Case {
    let mut draw = Draw::new(tool, seed);
    let before = draw.module(2);
    let mut after = before.clone();
    for _ in 0..1 + draw.below(4) {
        edit(&mut draw, &mut after);
    }
    let import = if draw.one_in(8) { import(&mut draw, &mut after) } else { String::new() };
    let mut text = String::new();
    for (side, module) in [("before", &before), ("after", &after)] {
        module.files("").iter().for_each(|(path, file)| text += &format!("#> {side} {path}\n{file}"));
    }
    Case { name: format!("{}-{seed}", tool.program()), text: text + &import }
}

fn edit(draw: &mut Draw, module: &mut Module) {
    if module.items.is_empty() {
        return module.items.push(draw.item(&[], 0));
    }
    let at = draw.below(module.items.len());
    let (earlier, rest) = module.items.split_at_mut(at);
    let item = &mut rest[0];
    if let Kind::Call(inner) = &mut item.kind
        && draw.one_in(2)
    {
        return edit(draw, inner);
    }
    match draw.below(20) {
        0..=3 => item.value = draw.expression(earlier),
        4 | 5 => item.neighbour += 1,
        6 => item.form = draw.form(),
        7 => item.trigger = Some(draw.expression(earlier)),
        8 => item.lifecycle = draw.lifecycle(earlier),
        9..=11 => item.repetition = draw.repetition(earlier),
        12 => {
            let added = draw.item(earlier, 1);
            module.items.insert(at, added);
        }
        13 | 14 => remove(draw, module, at),
        15 => move_inside(module, at),
        _ => rename(draw, module, at),
    }
}

fn moved(from: &str, to: &str) -> String {
    format!("moved {{\n  from = {from}\n  to = {to}\n}}\n")
}

fn remove(draw: &mut Draw, module: &mut Module, at: usize) {
    let item = module.items[at].clone();
    if !draw.one_in(15) {
        module.items.remove(at);
    }
    if matches!(item.kind, Kind::Local | Kind::DataSource) || draw.one_in(3) {
        return;
    }
    let lifecycle = draw.pick(&["", "  lifecycle { destroy = false }\n", "  lifecycle { destroy = true }\n"]);
    module.statements.push(format!("removed {{\n  from = {}\n{lifecycle}}}\n", item.address()));
}

/// Changes any of its name, its repetition and its type, and mostly says so in a `moved` block.
fn rename(draw: &mut Draw, module: &mut Module, at: usize) {
    let (old, (earlier, rest)) = (module.items[at].clone(), module.items.split_at_mut(at));
    let item = &mut rest[0];
    if !draw.one_in(4) {
        item.name += "x";
    }
    if item.name == old.name || draw.one_in(3) {
        item.repetition = draw.repetition(earlier);
    }
    if matches!(item.kind, Kind::Null) && draw.one_in(3) {
        item.kind = Kind::TerraformData;
    }
    if matches!(item.kind, Kind::Local | Kind::DataSource) || draw.one_in(8) {
        return;
    }
    let (from, to) = (old.address(), item.address());
    let statement = match (old.keys().first(), item.keys().last()) {
        (Some(old_key), Some(key)) if from == to || draw.one_in(2) => {
            (format!("{from}{old_key}"), format!("{to}{key}"))
        }
        _ => (from, to),
    };
    if statement.0 != statement.1 {
        module.statements.push(moved(&statement.0, &statement.1));
    }
}

/// Moves a resource into a module that is called beside it.
fn move_inside(module: &mut Module, at: usize) {
    let is_call = |item: &&mut Item| matches!(item.kind, Kind::Call(_));
    let item = module.items[at].clone();
    let Some(call) = module.items.iter_mut().find(is_call).filter(|_| item.is_managed()) else { return };
    let Some(key) = call.keys().pop() else { return };
    let to = format!("{}{key}.{}", call.address(), item.address());
    module.statements.push(moved(&item.address(), &to));
    if let Kind::Call(inner) = &mut call.kind {
        inner.items.insert(0, item);
    }
    module.items.remove(at);
}

/// Adds a resource, and gives the root module's file that imports one of its instances.
fn import(draw: &mut Draw, module: &mut Module) -> String {
    let mut item = draw.item(&[], 0);
    let (repetition, for_each, key) = draw.pick(&[
        (Repetition::None, "", ""),
        (Repetition::Count(2), "", "[1]"),
        (Repetition::Count(2), "  for_each = [\"x\"]\n", "[each.key]"),
        (Repetition::ForEach(vec!["a", "b"]), "  for_each = { a = 1 }\n", "[each.key]"),
        (Repetition::ForEach(vec!["a", "b"]), "  for_each = {}\n", "[each.key]"),
        (Repetition::ForEach(vec!["a", "b"]), "  for_each = toset([\"b\", \"c\"])\n", "[each.value]"),
    ]);
    (item.kind, item.repetition) = (Kind::TerraformData, repetition);
    let to = format!("module.case.{}{key}", item.address());
    module.items.insert(0, item);
    let user = draw.below(module.items.len());
    module.items[user].value = draw.expression(&module.items[..user.min(1)]);
    format!("#> after root.tf\nimport {{\n{for_each}  to = {to}\n  id = \"imported\"\n}}\n")
}
