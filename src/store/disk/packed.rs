//! Packs rows into bytes for the SQLite index. The cells are written in order with `postcard`,
//! without column names or types.

use chrono::{DateTime, NaiveDate, NaiveTime, Utc};
use serde::{Deserialize, Serialize};

use super::text::TextValue;

pub trait Packed: Sized {
    fn pack(&self, out: &mut Packer);
    /// Takes a value from the start of `bytes`. `None` if they are damaged.
    fn unpack(bytes: &mut &[u8]) -> Option<Self>;
}

#[derive(Default)]
pub struct Packer {
    pub bytes: Vec<u8>,
    text: String,
}

fn put(value: &impl Serialize, bytes: &mut Vec<u8>) {
    postcard::to_io(value, bytes).expect("a number or a text can always be written to memory");
}

fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    *bytes = rest;
    Some(value)
}

macro_rules! packed_by_serde {
    ($($type:ty),+) => {$(
        impl Packed for $type {
            fn pack(&self, out: &mut Packer) {
                put(self, &mut out.bytes);
            }
            fn unpack(bytes: &mut &[u8]) -> Option<Self> {
                take(bytes)
            }
        }
    )+};
}

packed_by_serde!(
    bool,
    u16,
    i32,
    i64,
    u64,
    f64,
    NaiveDate,
    NaiveTime,
    DateTime<Utc>,
    Vec<Option<f64>>
);

impl<T: TextValue> Packed for T {
    fn pack(&self, out: &mut Packer) {
        out.text.clear();
        self.write(&mut out.text);
        put(&out.text, &mut out.bytes);
    }
    fn unpack(bytes: &mut &[u8]) -> Option<T> {
        T::parse(take(bytes)?)
    }
}

impl<T: Packed> Packed for Option<T> {
    fn pack(&self, out: &mut Packer) {
        self.is_some().pack(out);
        self.iter().for_each(|value| value.pack(out));
    }
    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        if take(bytes)? { T::unpack(bytes).map(Some) } else { Some(None) }
    }
}

impl Packer {
    pub fn pack_list(&mut self, rows: &[impl Packed]) {
        (rows.len() as u64).pack(self);
        rows.iter().for_each(|row| row.pack(self));
    }
}

pub fn unpack_list<R: Packed>(bytes: &mut &[u8]) -> Option<Vec<R>> {
    (0..u64::unpack(bytes)?).map(|_| R::unpack(bytes)).collect()
}
