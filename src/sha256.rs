//! SHA-256 digests, as GitHub and `sha256sum` write them.

use std::fmt;
use std::io::{self, Read, Write};
use std::str::FromStr;

use aws_lc_rs::digest::{Context, SHA256};

/// A digest as 64 hexadecimal digits in lower case.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sha256(String);

impl Sha256 {
    pub fn of(mut bytes: impl Read) -> io::Result<Sha256> {
        let mut hasher = Hasher::default();
        io::copy(&mut bytes, &mut io::BufWriter::with_capacity(1 << 16, &mut hasher))?;
        Ok(hasher.digest())
    }
}

/// Hashes what is written to it.
pub struct Hasher(Context);

impl Default for Hasher {
    fn default() -> Hasher {
        Hasher(Context::new(&SHA256))
    }
}

impl Hasher {
    /// That of the bytes so far.
    pub fn digest(&self) -> Sha256 {
        Sha256(self.0.clone().finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect())
    }
}

impl Write for Hasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl FromStr for Sha256 {
    type Err = &'static str;

    /// Takes the digits alone, or after `sha256:` as on GitHub.
    fn from_str(text: &str) -> Result<Sha256, Self::Err> {
        let digits = text.strip_prefix("sha256:").unwrap_or(text);
        if digits.len() == 64 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            Ok(Sha256(digits.to_ascii_lowercase()))
        } else {
            Err("a SHA-256 digest is 64 hexadecimal digits")
        }
    }
}

impl fmt::Display for Sha256 {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The standard's test value for a million letters `a`.
    const MILLION: &str = "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0";

    #[test]
    fn a_digest_is_the_same_however_it_is_written() {
        let computed = Sha256::of(io::repeat(b'a').take(1_000_000)).unwrap();
        for text in [MILLION.to_owned(), MILLION.to_uppercase(), format!("sha256:{MILLION}")] {
            assert_eq!(text.parse(), Ok(computed.clone()));
        }
        for text in ["", &MILLION[1..], &MILLION.replace('c', "g"), &format!("md5:{MILLION}")] {
            assert!(text.parse::<Sha256>().is_err(), "{text}");
        }
    }
}
