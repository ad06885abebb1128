//! The greatest of some floats, which the standard library does not order.

use std::borrow::Borrow;

/// The largest, but at least zero.
pub fn largest(values: impl IntoIterator<Item = impl Borrow<f64>>) -> f64 {
    values.into_iter().fold(0.0, |most, value| value.borrow().max(most))
}

/// The first of the items with the greatest figure.
pub fn greatest_by<T>(items: impl IntoIterator<Item = T>, figure: impl Fn(&T) -> f64) -> Option<T> {
    items.into_iter().min_by(|a, b| figure(b).total_cmp(&figure(a)))
}
