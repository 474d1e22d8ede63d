//! The flags and variables that say how to reach Lichess and chess.com.

use std::env;

use crate::cli::context::Usage;
use crate::http::Address;
use crate::ingest::sites::{Client, Site, Token};
use crate::stages::note;

const TOKEN: &str = "LICHESS_TOKEN";

#[derive(Debug, clap::Args)]
#[group(id = "sites")]
pub struct SiteFlags {
    /// How the sites can reach you, sent in the User-Agent. chess.com asks for it
    #[arg(long, value_name = "EMAIL", env = "KOGA_CONTACT", value_parser = contact)]
    contact: Option<String>,
    /// Use this address instead of the site's [env: KOGA_LICHESS_URL, KOGA_CHESSCOM_URL]
    #[arg(long, value_name = "URL")]
    base_url: Option<Address>,
}

impl SiteFlags {
    /// For a contact that comes from a file, if it has one.
    pub fn with_contact(given: Option<String>) -> Result<SiteFlags, Usage> {
        let given = given.or_else(|| variable("KOGA_CONTACT"));
        let contact = given.as_deref().map(contact).transpose();
        let contact = contact.map_err(|why| Usage(format!("the contact: {why}")))?;
        Ok(SiteFlags { contact, base_url: None })
    }

    pub fn client(&self, site: Site) -> Result<Client, Usage> {
        let name = format!("KOGA_{}_URL", site.to_string().to_uppercase());
        let address = match (&self.base_url, variable(&name)) {
            (Some(address), _) => address.clone(),
            (None, Some(text)) => text.parse().map_err(|why| Usage(format!("{name}: {why}")))?,
            (None, None) => site.address(),
        };
        let token = variable(TOKEN).filter(|_| site == Site::Lichess).map(|text| {
            if !address.is_private() {
                return Err("it is not sent over plain HTTP; use https, or unset it");
            }
            Token::new(&text).ok_or("this is not a token, which is one word of ASCII")
        });
        let token = token.transpose().map_err(|why| Usage(format!("{TOKEN}: {why}")))?;
        let contact = self.contact.as_deref().filter(|contact| !contact.is_empty());
        if site == Site::Chesscom && contact.is_none() {
            note(
                "chess.com asks for a way to reach you, and may refuse without one; give --contact",
            );
        }
        Client::new(site, address, contact, token).map_err(|error| Usage(error.to_string()))
    }
}

/// An empty environment variable counts as unset.
fn variable(name: &str) -> Option<String> {
    let value = env::var_os(name)?.to_string_lossy().trim().to_owned();
    (!value.is_empty()).then_some(value)
}

fn contact(text: &str) -> Result<String, &'static str> {
    let is_plain = text.len() <= 200 && text.bytes().all(|b| b.is_ascii_graphic() || b == b' ');
    let why = "give an e-mail address or a user name, in at most 200 characters of ASCII";
    is_plain.then(|| text.trim().to_owned()).ok_or(why)
}
