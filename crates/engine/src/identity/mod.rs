//! How Terraform tells the elements of a collection apart.

pub(crate) mod order;
