//! Turns a provider's schema reply into the schema model.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use prost::Message;
use serde_json::Value as Json;

use super::client::Protocol;
use super::messages::{self, Attribute, AttributeExtras5, AttributeExtras6, SchemaReply};
use crate::schema::{Block, Field, Flags, Nested, Nesting, Shape, Syntax, split_type};

pub struct Schemas {
    pub provider: Block,
    pub resources: BTreeMap<String, Block>,
    pub data_sources: BTreeMap<String, Block>,
}

impl Schemas {
    pub(super) fn read(reply: SchemaReply, protocol: Protocol) -> Result<Self> {
        if let Some(errors) = messages::errors(&reply.diagnostics) {
            bail!("the provider gave no schema: {errors}");
        }
        let one = |schema: messages::Schema| {
            Reader { protocol, next_id: 0 }.block(schema.block.unwrap_or_default())
        };
        let all = |schemas: BTreeMap<String, messages::Schema>| {
            let named = |(name, schema)| {
                one(schema)
                    .with_context(|| format!("cannot read the schema of {name}"))
                    .map(|block| (name, block))
            };
            schemas.into_iter().map(named).collect::<Result<_>>()
        };
        Ok(Self {
            provider: one(reply.provider.unwrap_or_default())?,
            resources: all(reply.resources)?,
            data_sources: all(reply.data_sources)?,
        })
    }
}

struct Reader {
    protocol: Protocol,
    next_id: usize,
}

impl Reader {
    fn block(&mut self, block: messages::Block) -> Result<Block> {
        let mut fields: Vec<Field> =
            block.attributes.iter().map(|encoded| self.attribute(encoded)).collect::<Result<_>>()?;
        for inner in block.blocks {
            let nested = Nested {
                block: self.block(inner.block.unwrap_or_default())?,
                nesting: nesting(inner.nesting)?,
                syntax: Syntax::Block,
                min: inner.min.try_into().unwrap_or_default(),
                max: inner.max.try_into().unwrap_or_default(),
            };
            fields.push(self.field(inner.name, Shape::Nested(nested), Flags::default()));
        }
        fields.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Block { fields })
    }

    fn attribute(&mut self, encoded: &[u8]) -> Result<Field> {
        let Attribute { name, ty, required, optional, computed, sensitive } = Attribute::decode(encoded)?;
        let AttributeExtras6 { nested, write_only } = match self.protocol {
            Protocol::Five => {
                AttributeExtras6 { nested: None, write_only: AttributeExtras5::decode(encoded)?.write_only }
            }
            Protocol::Six => AttributeExtras6::decode(encoded)?,
        };
        let shape = match nested {
            Some(inner) => Shape::Nested(Nested {
                block: self.block(messages::Block { attributes: inner.attributes, blocks: Vec::new() })?,
                nesting: nesting(inner.nesting)?,
                syntax: Syntax::NestedAttribute,
                min: 0,
                max: 0,
            }),
            None if required || optional => self.settable(serde_json::from_slice(&ty)?),
            None => Shape::Plain(serde_json::from_slice(&ty)?),
        };
        Ok(self.field(name, shape, Flags { required, optional, computed, sensitive, write_only }))
    }

    /// Opens up a list or set of objects, which is how the SDK publishes a block written as an attribute.
    fn settable(&mut self, ty: Json) -> Shape {
        let (kind, element) = split_type(&ty);
        let (nesting, members) = match (kind, split_type(element)) {
            ("list", ("object", Json::Object(members))) => (Nesting::List, members),
            ("set", ("object", Json::Object(members))) => (Nesting::Set, members),
            _ => return Shape::Plain(ty),
        };
        let member = |(name, ty): (&String, &Json)| {
            let shape = self.settable(ty.clone());
            self.field(name.clone(), shape, Flags::default())
        };
        let block = Block { fields: members.iter().map(member).collect() };
        Shape::Nested(Nested { block, nesting, syntax: Syntax::Objects, min: 0, max: 0 })
    }

    fn field(&mut self, name: String, shape: Shape, flags: Flags) -> Field {
        self.next_id += 1;
        Field { id: self.next_id, name, shape, flags }
    }
}

fn nesting(code: i32) -> Result<Nesting> {
    Ok(match code {
        1 => Nesting::Single,
        2 => Nesting::List,
        3 => Nesting::Set,
        4 => Nesting::Map,
        5 => Nesting::Group,
        _ => bail!("nesting mode {code} is not known"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn attribute(protocol: Protocol, ty: &str, extras: &impl Message) -> Field {
        let common = Attribute { name: "a".into(), ty: ty.into(), optional: true, ..Attribute::default() };
        let encoded = [common.encode_to_vec(), extras.encode_to_vec()].concat();
        Reader { protocol, next_id: 0 }.attribute(&encoded).unwrap()
    }

    #[test]
    fn field_ten_depends_on_the_protocol() {
        assert!(
            attribute(Protocol::Five, r#""string""#, &AttributeExtras5 { write_only: true }).flags.write_only
        );
        let nested = Some(messages::NestedType { attributes: Vec::new(), nesting: 4 });
        let field = attribute(Protocol::Six, "", &AttributeExtras6 { nested, write_only: false });
        assert_eq!(field.nested().unwrap().nesting, Nesting::Map);
    }

    #[test]
    fn a_set_of_objects_has_members() {
        let field = attribute(Protocol::Five, r#"["set",["object",{"port":"number"}]]"#, &messages::Empty {});
        assert!(field.is_set());
        assert!(field.nested().unwrap().block.field("port").unwrap().has_type("number"));
    }
}
