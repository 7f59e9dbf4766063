//! Literals, operators, conditionals, `for` and templates.

use std::collections::BTreeMap;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;
use whyplan_base::{Gap, prose};
use whyplan_model::config::syntax::{BinaryOperator as Binary, For, Loop, Node, Part, Term, UnaryOperator};
use whyplan_model::value::Value;

use super::fault::{Fault, Outcome, Stop, unless};
use super::number::Num;
use super::scope::Scope;
use super::val::{Data, Keys, Order, Val};
use super::{pending, types};

pub(super) type Evaluated = Result<Val, Box<Fault>>;

impl Scope<'_> {
    pub fn evaluate(&self, node: &Node) -> Evaluated {
        match self.run.deeper(|| self.term(node)) {
            Ok(Ok(val) | Err(Stop::Pending(val))) => Ok(val),
            Ok(Err(Stop::Fault(fault))) => Err(fault),
            Err(gap) => Ok(Val::gap(gap)),
        }
    }

    pub fn value(&self, node: &Node) -> Outcome {
        self.evaluate(node).map_err(Stop::Fault)
    }

    fn term(&self, node: &Node) -> Outcome {
        match &node.term {
            Term::Literal(value) => Ok(self.literal(value)),
            Term::Tuple(elements) => self.tuple(elements),
            Term::Object(members) => self.object(members),
            Term::Template(parts) => self.template(parts),
            Term::Name(_) => self.traversal(node, &[]),
            Term::Traversal(base, ops) => self.traversal(base, ops),
            Term::Call(name, arguments, spreads) => self.call(name, arguments, *spreads),
            Term::Unary(operator, operand) => self.unary(*operator, operand),
            Term::Binary(operator @ (Binary::And | Binary::Or), operands) => {
                self.logical(*operator == Binary::Or, operands)
            }
            Term::Binary(operator, operands) => self.binary(*operator, operands),
            Term::Conditional(operands) => self.conditional(operands),
            Term::For(each) => self.for_each(each),
        }
    }

    fn literal(&self, value: &Value) -> Val {
        self.evaluator.lookup.screened("", &Val::of(value))
    }

    fn tuple(&self, elements: &[Node]) -> Outcome {
        Ok(Val::sequence(
            Order::Tuple,
            elements.iter().map(|element| self.value(element)).collect::<Outcome<Vec<_>>>()?,
        ))
    }

    fn object(&self, members: &[(Node, Node)]) -> Outcome {
        let members: Vec<(Val, Val)> = members
            .iter()
            .map(|(key, value)| Ok((self.value(key)?, self.value(value)?)))
            .collect::<Outcome<_>>()?;
        let keys: Vec<&Val> = members.iter().map(|(key, _)| key).collect();
        unless(pending::shallow(&keys))?;
        let entries = members.iter().map(|(key, value)| Ok((key.text()?, value.clone())));
        Ok(Val::mapping(Keys::Object, entries.collect::<Outcome<Vec<_>>>()?).marked(pending::marks(&keys)))
    }

    fn unary(&self, operator: UnaryOperator, operand: &Node) -> Outcome {
        let operand = self.value(operand)?;
        Ok(operand.with(match operator {
            UnaryOperator::Not => Data::Bool(!operand.flag()?),
            UnaryOperator::Neg => Num::whole(0)
                .apply('-', &operand.number()?)
                .map_or(Data::Unevaluated(Gap::Precision), Data::Number),
        }))
    }

    /// A side that decides it beats an unknown or an error on the other, as from Terraform 1.12.
    fn logical(&self, decider: bool, operands: &[Node; 2]) -> Outcome {
        let sides = operands.each_ref().map(|operand| self.evaluate(operand));
        if let Some(side) = sides.iter().flatten().find(|side| side.flag().is_ok_and(|flag| flag == decider))
        {
            return Ok(side
                .with(Data::Bool(decider))
                .marked(pending::marks(&sides.iter().flatten().collect::<Vec<_>>())));
        }
        // What we could not evaluate may yet decide it.
        if let Some(side) = sides.iter().flatten().find(|side| matches!(side.data, Data::Unevaluated(_))) {
            return Ok(side.clone());
        }
        let [left, right] = sides.map(|side| side.map_err(Stop::Fault));
        let (left, right) = (left?, right?);
        unless(pending::deep(&[&left, &right]))?;
        Ok(pending::derived(&Val::bool(left.flag()? & right.flag()?), &[&left, &right]))
    }

    fn binary(&self, operator: Binary, [left, right]: &[Node; 2]) -> Outcome {
        let (left, right) = (self.value(left)?, self.value(right)?);
        let (operands, is_equality) = ([&left, &right], matches!(operator, Binary::Eq | Binary::NotEq));
        self.run.spend(left.size() + right.size())?;
        let is_null_test = is_equality
            && operands.iter().any(|side| side.is_null())
            && !operands.iter().any(|side| side.is_pending());
        unless(pending::deep(&operands).filter(|_| !is_null_test))?;
        if is_equality {
            return Ok(pending::derived(
                &Val::bool(types::equal(&left, &right) == (operator == Binary::Eq)),
                &operands,
            ));
        }
        let (a, b) = (left.number()?, right.number()?);
        let compared =
            |test: fn(std::cmp::Ordering) -> bool| a.compare(&b).map(|order| Data::Bool(test(order)));
        let result = match operator {
            Binary::Less => compared(|order| order.is_lt()),
            Binary::LessEq => compared(|order| order.is_le()),
            Binary::Greater => compared(|order| order.is_gt()),
            Binary::GreaterEq => compared(|order| order.is_ge()),
            _ => operator.as_str().chars().next().and_then(|sign| a.apply(sign, &b)).map(Data::Number),
        };
        Ok(pending::derived(&result.unwrap_or(Data::Unevaluated(Gap::Precision)).into(), &operands))
    }

    /// The other branch counts for its type and its marks, but not for its errors.
    fn conditional(&self, [condition, yes, no]: &[Node; 3]) -> Outcome {
        let condition = self.value(condition)?;
        let branches = [yes, no].map(|branch| self.evaluate(branch));
        let sound: Vec<&Val> = branches.iter().flatten().collect();
        let marks = sound.iter().fold(0, |marks, branch| marks | branch.marks);
        match (&condition.data, &sound[..]) {
            (Data::Unknown, [a, b]) if matches!(a.data, Data::Number(_)) && types::equal(a, b) => {
                return Ok((*a).clone().marked(marks));
            }
            (Data::Unevaluated(gap), _) => {
                return Ok(pending::unevaluated(*gap, &[&sound[..], &[&condition]].concat()));
            }
            _ => {}
        }
        let chosen = branches[usize::from(!condition.flag()?)].clone().map_err(Stop::Fault)?;
        self.run.spend(sound.iter().map(|branch| branch.size()).sum::<usize>() / 8)?;
        let unified = types::common(&sound).and_then(|common| types::convert(&chosen, &common));
        let mut result = unified.unwrap_or(chosen);
        // The other branch may be a list or a set, whose type a tuple would take.
        if let Data::Sequence(Order::Tuple, elements) = &result.data
            && sound.iter().any(|branch| matches!(branch.data, Data::Unevaluated(_)))
        {
            result = result.with(Data::Sequence(Order::Unsure, Arc::clone(elements)));
        }
        Ok(result.chosen_by(&condition).marked(marks))
    }

    /// Runs `body` for each element, and gives the marks of the collection.
    fn each(&self, intro: &Loop, body: &mut dyn FnMut(Scope) -> Outcome<()>) -> Outcome<u8> {
        let over = self.value(&intro.over)?;
        for (key, value) in over.pairs()? {
            self.run.spend(1)?;
            self.binding(intro.key.as_deref().unwrap_or_default(), key, |scope| {
                scope.binding(&intro.value, value, &mut *body)
            })?;
        }
        Ok(over.marks)
    }

    fn for_each(&self, each: &For) -> Outcome {
        let (mut deciders, mut items) = (Vec::<Val>::new(), Vec::<(Option<Arc<str>>, Val)>::new());
        let marks = self.each(&each.intro, &mut |scope| {
            let mut decide = |node: &Node| scope.value(node).inspect(|val| deciders.push(val.clone()));
            if let Some(condition) = each.condition.as_ref().map(&mut decide).transpose()?
                && (condition.is_pending() || !condition.flag()?)
            {
                return Ok(());
            }
            let key = each.key.as_ref().map(decide).transpose()?;
            if !key.as_ref().is_some_and(Val::is_pending) {
                items.push((key.map(|key| key.text()).transpose()?, scope.value(&each.value)?));
            }
            Ok(())
        })?;
        let deciders: Vec<&Val> = deciders.iter().collect();
        unless(pending::shallow(&deciders))?;
        let marks = marks | pending::marks(&deciders);
        if each.key.is_none() {
            return Ok(Val::sequence(Order::Tuple, items.into_iter().map(|(_, value)| value)).marked(marks));
        }
        let mut groups = BTreeMap::<Arc<str>, Vec<Val>>::new();
        items
            .into_iter()
            .for_each(|(key, value)| groups.entry(key.unwrap_or_default()).or_default().push(value));
        if !each.is_grouped && groups.values().any(|group| group.len() > 1) {
            return Err(prose!("Two elements give the same key.").into());
        }
        let entry = |(key, mut group): (Arc<str>, Vec<Val>)| {
            (key, if each.is_grouped { Val::sequence(Order::Tuple, group) } else { group.remove(0) })
        };
        Ok(Val::mapping(Keys::Object, groups.into_iter().map(entry)).marked(marks))
    }

    /// One insertion and nothing else keeps its type.
    fn template(&self, parts: &[Part]) -> Outcome {
        if let [Part::Insert(only)] = parts {
            return self.value(only);
        }
        let (mut text, mut used) = (String::new(), Vec::new());
        self.write(parts, &mut text, &mut used)?;
        let used: Vec<&Val> = used.iter().collect();
        unless(pending::deep(&used))?;
        Ok(pending::derived(&self.literal(&Value::string(&text.nfc().collect::<String>())), &used))
    }

    fn write(&self, parts: &[Part], text: &mut String, used: &mut Vec<Val>) -> Outcome<()> {
        for part in parts {
            let length = text.len();
            let mut take = |node: &Node| self.value(node).inspect(|val| used.push(val.clone()));
            let written = match part {
                Part::Text(literal) => {
                    text.push_str(literal);
                    Ok(())
                }
                Part::Insert(node) => take(node)?.text().map(|inserted| text.push_str(&inserted)),
                Part::If(condition, yes, no) => take(condition)?
                    .flag()
                    .and_then(|flag| self.write(if flag { yes } else { no }, text, used)),
                Part::For(intro, body) => self
                    .each(intro, &mut |scope| scope.write(body, text, used))
                    .map(|marks| used.push(Val::bool(true).marked(marks))),
            };
            match written {
                Err(Stop::Pending(val)) => used.push(val),
                other => other?,
            }
            self.run.spend((text.len() - length) / 4)?;
        }
        Ok(())
    }
}
