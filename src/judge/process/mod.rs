//! Builds, runs and limits other people's programs.
//!
//! A [`Runner`] sends each run to a `supervisor` process, which starts the program under its
//! [`Limits`], watches its process `tree` and `capture`s what it prints.

mod build;
mod capture;
mod java;
mod limits;
mod program;
mod runner;
pub(crate) mod supervisor;
mod tree;

pub(crate) use limits::Limits;
pub(crate) use program::Program;
pub(crate) use runner::Runner;
pub(crate) use supervisor::Run;
