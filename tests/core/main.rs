//! The language and the renderers. Expected values are worked out by hand, with the working beside them.
#![cfg(all(feature = "full", not(target_arch = "wasm32")))]

mod animation;
mod cameras;
mod course;
mod diagnostics;
mod drawing;
mod gallery;
mod geometry;
mod lighting;
mod limits;
mod manual;
mod programs;
mod raster;
mod scenes;
mod support;
mod trace;
