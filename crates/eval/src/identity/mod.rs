//! How the elements of a set are told apart: by a hash code in the provider SDK, and by value in Terraform.

pub mod hash;
pub mod layout;
pub mod order;
pub mod recipes;
pub mod search;

#[cfg(test)]
mod vectors;
