//! Dividing work among machines.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Part K of N of a campaign. Items are dealt out in turn, so the parts are disjoint and complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    pub fn count(self) -> u64 {
        self.count
    }

    /// The numbers of this part's items, from 0.
    pub fn items(self) -> impl Iterator<Item = u64> {
        std::iter::successors(Some(self.index), move |item| item.checked_add(self.count))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index + 1, self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(part, count)| (part.parse::<u32>(), count.parse::<u32>()))
        {
            Some((Ok(part @ 1..), Ok(count))) if part <= count => {
                Ok(Self { index: u64::from(part) - 1, count: count.into() })
            }
            _ => Err("expected K/N with K from 1 to N, such as 2/8"),
        }
    }
}

impl TryFrom<String> for Shard {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
