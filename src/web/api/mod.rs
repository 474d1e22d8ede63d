//! The routes under `/api/`, which give the JSON of the commands.

mod description;
mod members;
mod query;
mod routes;

pub(super) use routes::{failure, routes};
