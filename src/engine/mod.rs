//! One UCI process, kept alive and honest.
