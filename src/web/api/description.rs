//! The API's OpenAPI description. What the code already lists is added to `openapi.toml` from there.
//!
//! `utoipa` derives a description from the types of a route. These routes answer with the JSON of
//! the commands, whose rows get their schemas from the tables, so it would need structs that only
//! repeat the file. A test compares the answers' keys and the cards' parameters with the description.

use anyhow::Result;
use arrow_schema::DataType;
use serde_json::{Value as Json, json};
use strum::IntoEnumIterator;

use crate::chess::{Phase, Speed};
use crate::judge::Tab;
use crate::report::TimePressure;
use crate::store::{CardRow, MoveRow, Row, SideRow};
use crate::tactics::Kind;

pub fn description() -> Result<Json> {
    let mut description: Json = toml::from_str(include_str!("openapi.toml"))?;
    description["info"]["version"] = env!("CARGO_PKG_VERSION").into();
    for (name, schema) in [
        ("Card", row_schema::<CardRow>("cards")),
        ("Move", row_schema::<MoveRow>("moves")),
        ("Side", row_schema::<SideRow>("sides")),
        ("Tab", names::<Tab>()),
        ("Motif", names::<Kind>()),
        ("Phase", names::<Phase>()),
        ("Speed", names::<Speed>()),
        ("TimePressure", names::<TimePressure>()),
    ] {
        description["components"]["schemas"][name] = schema;
    }
    Ok(description)
}

fn names<T: IntoEnumIterator + Into<&'static str>>() -> Json {
    json!({"type": "string", "enum": Vec::from_iter(T::iter().map(Into::into))})
}

fn row_schema<R: Row>(table: &str) -> Json {
    let (mut properties, schema) = (json!({}), R::schema());
    for field in schema.fields() {
        let kind = match field.data_type() {
            // The table has it as JSON text.
            _ if field.name() == "motifs" => "object",
            DataType::Boolean => "boolean",
            DataType::Int32 | DataType::Int64 => "integer",
            DataType::Float64 => "number",
            _ => "string",
        };
        // Only an old file lacks a `card_id`, and it is filled in when the file is read.
        let may_be_null = field.is_nullable() && field.name() != "card_id";
        properties[field.name()]["type"] =
            if may_be_null { json!([kind, "null"]) } else { json!(kind) };
    }
    json!({
        "type": "object",
        "description": format!("A row of a run's table `{table}`. docs/dataset.md explains each column."),
        "required": Vec::from_iter(schema.fields().iter().map(|field| field.name())),
        "properties": properties,
    })
}
