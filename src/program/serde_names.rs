//! The names under which serde writes a type's variants and fields.

use heck::{ToKebabCase, ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

use super::AdtDef;
use crate::source::Name;
use crate::syntax::Attributes;

pub struct SerdeNames {
    pub tagging: Tagging,
    pub variants: Vec<VariantNames>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tagging {
    /// A struct, or an enum that writes no variant name.
    Untagged,
    External,
    /// The variant's name is the value of this key.
    Key(Name),
}

pub struct VariantNames {
    pub name: Name,
    /// Each field with its key. A flattened or positional field has none.
    pub fields: Vec<(Name, Option<Name>)>,
}

impl AdtDef {
    pub fn serde(&self) -> &SerdeNames {
        self.serde.get_or_init(|| {
            let attributes = &self.syntax.attributes;
            let tagging = match attributes.string("serde", "tag") {
                _ if !self.syntax.is_enum || attributes.has_word("serde", "untagged") => Tagging::Untagged,
                Some(key) => Tagging::Key(key.as_str().into()),
                None => Tagging::External,
            };
            let (variant_case, shared_case) =
                (attributes.string("serde", "rename_all"), attributes.string("serde", "rename_all_fields"));
            let variants = self.syntax.variants.iter().map(|variant| {
                let case = variant.attributes.string("serde", "rename_all").or(shared_case.clone());
                let written = variant.fields.iter().filter(|field| {
                    !field.attributes.has_word("serde", "skip")
                        && !field.attributes.has_word("serde", "skip_serializing")
                });
                let fields = written.map(|field| {
                    let is_flat = field.name.starts_with(|c: char| c.is_ascii_digit())
                        || field.attributes.has_word("serde", "flatten");
                    (field.name, (!is_flat).then(|| renamed(field.name, &field.attributes, case.as_deref())))
                });
                VariantNames {
                    name: renamed(variant.name, &variant.attributes, variant_case.as_deref()),
                    fields: fields.collect(),
                }
            });
            SerdeNames { tagging, variants: variants.collect() }
        })
    }

    pub fn key_of(&self, variant: usize, field: Name) -> Option<Name> {
        self.serde().variants.get(variant)?.fields.iter().find(|(name, _)| *name == field)?.1
    }
}

fn renamed(name: Name, attributes: &Attributes, case: Option<&str>) -> Name {
    let text = match (attributes.string("serde", "rename"), case) {
        (Some(given), _) => given,
        (_, Some("camelCase")) => name.to_lower_camel_case(),
        (_, Some("PascalCase")) => name.to_upper_camel_case(),
        (_, Some("snake_case")) => name.to_snake_case(),
        (_, Some("kebab-case")) => name.to_kebab_case(),
        (_, Some("SCREAMING_SNAKE_CASE")) => name.to_shouty_snake_case(),
        (_, Some("lowercase")) => name.to_lowercase(),
        (_, Some("UPPERCASE")) => name.to_uppercase(),
        _ => return name,
    };
    text.as_str().into()
}
