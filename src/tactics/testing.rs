//! Checks that keep the tests of a family short.
