//! HCL's own syntax: what the parser gives, as our tree.
//!
//! The parser rounds long numbers, takes the indent off a heredoc otherwise than Terraform does, and leaves the
//! escapes inside a directive as they are. So numbers and the text of templates are taken from the source.

use std::sync::Arc;

use hcl::edit::expr::{Expression, ObjectKey, TraversalOperator};
use hcl::edit::template::{Directive, Element, Strip};
use hcl::edit::{Span as _, structure};
use unicode_normalization::UnicodeNormalization;

use super::repair::{self, Repaired};
use super::scan::Context;
use super::syntax::{Access, Argument, Block, Body, For, Loop, Node, Op, Part, Span, Term};
use super::{ParseError, Source, heredoc};
use crate::value::{Kind, Number, Value};

struct Reader<'a> {
    /// What the parser's spans point into.
    text: &'a str,
    /// The keys that were given another name so that the text parses.
    renamed: &'a [Span],
    /// Stands for every span, where the text is the inside of a JSON string.
    only_span: Option<Span>,
}

pub(super) fn body(source: &Arc<Source>) -> Result<Body, ParseError> {
    let Repaired { tree, renamed } =
        repair::parse(&source.text, Context::Braces, hcl::edit::parser::parse_body)?;
    Ok(Reader { text: &source.text, renamed: &renamed, only_span: None }.body(&tree, source))
}

pub fn expression(text: &str, only_span: Option<Span>) -> Result<Node, ParseError> {
    let Repaired { tree, renamed } = repair::parse(text, Context::Brackets, hcl::edit::parser::parse_expr)?;
    Ok(Reader { text, renamed: &renamed, only_span }.node(&tree))
}

/// A template file, or a string of the JSON syntax. All of it is given `span`.
pub fn template(text: &str, span: Span) -> Option<Node> {
    let Repaired { tree, renamed } =
        repair::parse(text, Context::Template, hcl::edit::parser::parse_template).ok()?;
    let reader = Reader { text, renamed: &renamed, only_span: Some(span.clone()) };
    let parts = reader.parts(tree.iter(), [false; 2], Lines::Kept);
    Some(Node { span, term: template_term(parts) })
}

fn template_term(parts: Vec<Part>) -> Term {
    let parts = heredoc::joined(parts);
    match &parts[..] {
        [] => string(""),
        [Part::Text(text)] => string(text),
        _ => Term::Template(parts),
    }
}

fn string(text: &str) -> Term {
    Term::Literal(Value::string(&text.nfc().collect::<String>()))
}

/// How a template's line breaks are written.
#[derive(Clone, Copy, PartialEq)]
enum Lines {
    Escaped,
    Kept,
}

impl Reader<'_> {
    fn span(&self, span: Option<Span>) -> Span {
        self.only_span.clone().or(span).unwrap_or_default()
    }

    fn slice(&self, span: Option<Span>) -> &str {
        span.and_then(|span| self.text.get(span)).unwrap_or_default()
    }

    fn body(&self, body: &structure::Body, source: &Arc<Source>) -> Body {
        let start = |span: Option<Span>| self.span(span).start;
        let argument = |argument: &structure::Attribute| {
            let node = self.node(&argument.value);
            let place = source.place(start(argument.key.span())..node.span.end);
            Argument {
                name: self.slice(argument.key.span()).trim_matches('"').into(),
                node: Arc::new(node),
                place,
            }
        };
        let block = |block: &structure::Block| {
            let last = block.labels.last().map_or(block.ident.span(), |label| label.span());
            Block {
                kind: block.ident.as_str().into(),
                labels: block.labels.iter().map(|label| label.as_str().into()).collect(),
                body: Arc::new(self.body(&block.body, source)),
                place: source.place(start(block.ident.span())..self.span(last).end),
            }
        };
        Body {
            arguments: body.attributes().map(argument).collect(),
            blocks: body.blocks().map(block).collect(),
        }
    }

    fn node(&self, expression: &Expression) -> Node {
        let term = match expression {
            Expression::Null(_) => Term::Literal(Kind::Null.into()),
            Expression::Bool(flag) => Term::Literal(Kind::Bool(**flag).into()),
            Expression::Number(parsed) => number(self.slice(expression.span()), &parsed.value().to_string()),
            Expression::String(text) => string(text),
            Expression::Array(elements) => {
                Term::Tuple(elements.iter().map(|element| self.node(element)).collect())
            }
            Expression::Object(members) => Term::Object(
                members.iter().map(|(key, value)| (self.key(key), self.node(value.expr()))).collect(),
            ),
            Expression::StringTemplate(template) => {
                template_term(self.parts(template.iter(), [false; 2], Lines::Escaped))
            }
            Expression::HeredocTemplate(heredoc) => {
                let mut parts = self.parts(heredoc.template.iter(), [false; 2], Lines::Kept);
                if self.slice(expression.span()).starts_with("<<-") {
                    heredoc::dedent(&mut parts);
                }
                template_term(parts)
            }
            Expression::Parenthesis(inner) => match self.node(inner.inner()) {
                // A splat ends at its bracket, and its text must not take that in.
                inner @ Node { term: Term::Traversal(..), .. } => {
                    Term::Traversal(Box::new(inner), Vec::new())
                }
                inner => inner.term,
            },
            Expression::Variable(name) => Term::Name(name.as_str().into()),
            Expression::Conditional(choice) => Term::Conditional(Box::new(
                [&choice.cond_expr, &choice.true_expr, &choice.false_expr].map(|part| self.node(part)),
            )),
            Expression::FuncCall(call) => {
                let names: Vec<&str> =
                    call.name.namespace.iter().chain([&call.name.name]).map(|name| name.as_str()).collect();
                Term::Call(
                    names.join("::"),
                    call.args.iter().map(|argument| self.node(argument)).collect(),
                    call.args.expand_final(),
                )
            }
            Expression::Traversal(traversal) => {
                let ops = traversal.operators.iter().map(|op| self.op(op, self.span(op.span())));
                Term::Traversal(Box::new(self.node(&traversal.expr)), ops.collect())
            }
            Expression::UnaryOp(op) => Term::Unary(*op.operator, Box::new(self.node(&op.expr))),
            Expression::BinaryOp(op) => {
                Term::Binary(*op.operator, Box::new([&op.lhs_expr, &op.rhs_expr].map(|side| self.node(side))))
            }
            Expression::ForExpr(each) => Term::For(Box::new(For {
                intro: Loop {
                    key: each.intro.key_var.as_ref().map(|name| name.as_str().into()),
                    value: each.intro.value_var.as_str().into(),
                    over: self.node(&each.intro.collection_expr),
                },
                key: each.key_expr.as_ref().map(|key| self.node(key)),
                value: self.node(&each.value_expr),
                is_grouped: each.grouping,
                condition: each.cond.as_ref().map(|condition| self.node(&condition.expr)),
            })),
        };
        Node { span: self.span(expression.span()), term }
    }

    fn key(&self, key: &ObjectKey) -> Node {
        let (span, text) = (self.span(key.span()), self.slice(key.span()));
        let is_renamed = key.span().is_some_and(|span| self.renamed.contains(&span));
        match key {
            // Bare, these words are names like any other.
            ObjectKey::Expression(Expression::Null(_) | Expression::Bool(_)) => {
                Node { span, term: string(text) }
            }
            ObjectKey::Expression(key) => self.node(key),
            _ if is_renamed && text.contains(['"', '(']) => {
                expression(text, Some(span.clone())).unwrap_or(Node { span, term: string(text) })
            }
            ObjectKey::Ident(_) => Node { span, term: string(text) },
        }
    }

    fn op(&self, op: &TraversalOperator, span: Span) -> Op {
        let kind = match op {
            TraversalOperator::AttrSplat(_) => Access::LegacySplat,
            TraversalOperator::FullSplat(_) => Access::Splat,
            TraversalOperator::GetAttr(name) => Access::Attribute(name.as_str().into()),
            TraversalOperator::Index(key) => Access::Index(self.node(key)),
            TraversalOperator::LegacyIndex(index) => {
                Access::Dotted(Node { span: span.clone(), term: number("", &index.value().to_string()) })
            }
        };
        Op { end: span.end, kind }
    }

    /// `strips` say whether a `~` stands before the first element, and after the last.
    fn parts<'a>(
        &self,
        elements: impl Iterator<Item = &'a Element>,
        strips: [bool; 2],
        lines: Lines,
    ) -> Vec<Part> {
        let elements: Vec<&Element> = elements.collect();
        let part = |(at, element): (usize, &&Element)| match element {
            Element::Literal(_) => {
                let start = at.checked_sub(1).map_or(strips[0], |before| outer_strips(elements[before])[1]);
                let end = elements.get(at + 1).map_or(strips[1], |after| outer_strips(after)[0]);
                stripped(&unescaped(self.slice(element.span()), lines), [start, end], lines)
            }
            Element::Interpolation(insert) => vec![Part::Insert(self.node(&insert.expr))],
            Element::Directive(directive) => vec![self.directive(directive, lines)],
        };
        elements.iter().enumerate().flat_map(part).collect()
    }

    fn directive(&self, directive: &Directive, lines: Lines) -> Part {
        let between = |open: Strip, close: Strip| [open.strip_end(), close.strip_start()];
        match directive {
            Directive::If(choice) => {
                let (yes, no, end) = (&choice.if_expr, choice.else_expr.as_ref(), choice.endif_expr.strip);
                Part::If(
                    self.node(&yes.cond_expr),
                    self.parts(yes.template.iter(), between(yes.strip, no.map_or(end, |no| no.strip)), lines),
                    no.map_or(Vec::new(), |no| self.parts(no.template.iter(), between(no.strip, end), lines)),
                )
            }
            Directive::For(each) => {
                let (head, end) = (&each.for_expr, each.endfor_expr.strip);
                let key = head.key_var.as_ref().map(|name| name.as_str().into());
                let intro = Loop {
                    key,
                    value: head.value_var.as_str().into(),
                    over: self.node(&head.collection_expr),
                };
                Part::For(intro, self.parts(head.template.iter(), between(head.strip, end), lines))
            }
        }
    }
}

fn outer_strips(element: &Element) -> [bool; 2] {
    let (first, last) = match element {
        Element::Literal(_) => return [false; 2],
        Element::Interpolation(insert) => (insert.strip, insert.strip),
        Element::Directive(directive) => match &**directive {
            Directive::If(choice) => (choice.if_expr.strip, choice.endif_expr.strip),
            Directive::For(each) => (each.for_expr.strip, each.endfor_expr.strip),
        },
    };
    [first.strip_start(), last.strip_end()]
}

fn unescaped(written: &str, lines: Lines) -> String {
    if lines == Lines::Escaped
        && written.contains('\\')
        && let Ok(Expression::String(text)) = hcl::edit::parser::parse_expr(&format!("\"{written}\""))
    {
        return text.value().clone();
    }
    written.replace("$${", "${").replace("%%{", "%{")
}

/// Where line breaks are written out, a `~` reaches no further than one line.
fn stripped(text: &str, [start, end]: [bool; 2], lines: Lines) -> Vec<Part> {
    let mut pieces: Vec<&str> =
        if lines == Lines::Escaped { vec![text] } else { text.split_inclusive('\n').collect() };
    if let Some(first) = pieces.first_mut()
        && start
    {
        *first = first.trim_start();
    }
    if let Some(last) = pieces.last_mut()
        && end
    {
        *last = last.trim_end();
    }
    pieces.into_iter().map(|piece| Part::Text(piece.into())).collect()
}

fn number(written: &str, parsed: &str) -> Term {
    let number = Number::parse_loosely(&written.replace(' ', "")).or_else(|| Number::parse(parsed));
    Term::Literal(number.map_or_else(Value::hidden, |number| Kind::Number(number).into()))
}
