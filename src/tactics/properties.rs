//! Properties that hold for every legal line.
