//! Runs other programs and judges what they print. Nothing here prints: each job returns a record.
//!
//! `process` is the one way to run a program, and `check` the one way to judge output. The
//! `referee` joins the two, and `sweep`, `stress`, `shrink` and `bench` are built on it.

pub(crate) mod bench;
pub(crate) mod case_list;
pub(crate) mod check;
mod compare;
pub(crate) mod corpus;
pub(crate) mod digest;
pub(crate) mod interrupt;
mod problems;
pub(crate) mod process;
pub(crate) mod referee;
pub(crate) mod scan;
mod shard;
pub(crate) mod shrink;
pub(crate) mod stress;
pub(crate) mod sweep;
pub(crate) mod test_case;
pub(crate) mod test_set;
pub(crate) mod trial;
mod verdict;

pub(crate) use shard::Shard;
pub(crate) use verdict::{Failure, Verdict};
