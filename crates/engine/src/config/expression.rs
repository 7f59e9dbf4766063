//! An expression, as the constant that it is or the references that it makes.

use hcl_edit::expr::{Expression, ForExpr, ObjectKey, Traversal, TraversalOperator, UnaryOperator};
use hcl_edit::template::{Element, ForDirective};
use hcl_edit::visit::{self, Visit};

use crate::plan::config::Expr;
use crate::value::{Kind, Number, Value, show};

pub(super) fn read(expression: &Expression) -> Expr {
    constant(expression).map(Expr::Constant).unwrap_or_else(|| {
        let mut references = References::default();
        references.visit_expr(expression);
        Expr::Dynamic(references.found)
    })
}

fn constant(expression: &Expression) -> Option<Value> {
    let number = |text: String| Some(Kind::Number(Number::parse(&text)?).into());
    match expression {
        Expression::Null(_) => Some(Kind::Null.into()),
        Expression::Bool(flag) => Some(Kind::Bool(**flag).into()),
        Expression::Number(written) => number(written.value().to_string()),
        Expression::String(text) => Some(Value::string(text)),
        Expression::Parenthesis(inner) => constant(inner.inner()),
        Expression::UnaryOp(negated) if *negated.operator == UnaryOperator::Neg => {
            number(format!("-{}", constant(&negated.expr)?.scalar_text()?))
        }
        Expression::HeredocTemplate(heredoc) => {
            let parts = heredoc.template.iter().map(Element::as_literal);
            parts
                .map(|part| Some(part?.as_str()))
                .collect::<Option<String>>()
                .map(|text| Value::string(&text))
        }
        Expression::Array(elements) => {
            elements.iter().map(constant).collect::<Option<_>>().map(Value::sequence)
        }
        Expression::Object(members) => {
            let key = |key: &ObjectKey| match key {
                ObjectKey::Ident(name) => Some(name.as_str().into()),
                ObjectKey::Expression(key) => constant(key)?.scalar_text().map(Into::into),
            };
            let members = members.iter().map(|(name, member)| Some((key(name)?, constant(member.expr())?)));
            members.collect::<Option<_>>().map(Value::mapping)
        }
        _ => None,
    }
}

#[derive(Default)]
struct References {
    found: Vec<String>,
    /// The names that the `for`s around this place bind.
    bound: Vec<String>,
}

impl References {
    fn binding(&mut self, names: [Option<&str>; 2], inside: impl FnOnce(&mut Self)) {
        let outer = self.bound.len();
        self.bound.extend(names.into_iter().flatten().map(str::to_owned));
        inside(self);
        self.bound.truncate(outer);
    }
}

impl Visit for References {
    /// A reference ends at its first splat or computed index.
    fn visit_traversal(&mut self, traversal: &Traversal) {
        let root =
            traversal.expr.as_variable().filter(|root| self.bound.iter().all(|name| name != root.as_str()));
        let step = |operator: &TraversalOperator| match operator {
            TraversalOperator::GetAttr(name) => Some(format!(".{}", name.as_str())),
            TraversalOperator::LegacyIndex(index) => Some(format!("[{}]", index.value())),
            TraversalOperator::Index(Expression::Number(index)) => Some(format!("[{}]", index.value())),
            TraversalOperator::Index(Expression::String(key)) => Some(format!("[{}]", show::hcl_string(key))),
            _ => None,
        };
        let steps: String = traversal.operators.iter().map_while(|operator| step(operator)).collect();
        self.found.extend(root.map(|root| format!("{}{steps}", root.as_str())));
        visit::visit_traversal(self, traversal);
    }

    fn visit_for_expr(&mut self, node: &ForExpr) {
        let names = [node.intro.key_var.as_ref(), Some(&node.intro.value_var)];
        self.binding(names.map(|name| Some(name?.as_str())), |this| visit::visit_for_expr(this, node));
    }

    fn visit_for_directive(&mut self, node: &ForDirective) {
        let names = [node.for_expr.key_var.as_ref(), Some(&node.for_expr.value_var)];
        self.binding(names.map(|name| Some(name?.as_str())), |this| visit::visit_for_directive(this, node));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_end_at_what_is_computed_and_skip_bound_names() {
        let text = r#"[for s in a_b.c[*].id : "${s.x}${module.m["k"].o[count.index].z}"]"#;
        let found = read(&text.parse().unwrap()).references();
        assert_eq!(found, ["a_b.c", r#"module.m["k"].o"#, "count.index"]);
    }
}
