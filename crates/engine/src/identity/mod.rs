//! How the elements of a set are told apart: by a hash code in the provider SDK, and by value in Terraform.

pub(crate) mod hash;
pub(crate) mod layout;
pub(crate) mod order;
pub(crate) mod recipes;
pub(crate) mod search;

#[cfg(test)]
mod vectors;
