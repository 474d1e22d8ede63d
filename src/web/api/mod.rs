//! The routes under `/api/`, which give the JSON of the commands.

mod description;
mod query;
mod routes;

pub(super) use routes::routes;
