//! Lists of things that describe themselves, such as the models.

/// Declares an enum with a variant for each entry, which options and files can name. `$about` gives an
/// entry's `name` and `summary`.
macro_rules! registry {
    ($(#[$doc:meta])* $enum:ident: $entry:ty, $about:expr; $($variant:ident => $value:expr,)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[expect(missing_docs, reason = "each entry has a summary")]
        pub enum $enum { $($variant),* }

        impl $enum {
            /// All of them, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub(crate) fn entry(self) -> $entry {
                match self { $(Self::$variant => $value),* }
            }

            /// Its name in options and files.
            pub fn name(self) -> &'static str {
                $about(self.entry()).name
            }

            /// What it is, in a line.
            pub fn summary(self) -> &'static str {
                $about(self.entry()).summary
            }
        }

        impl $crate::settings::Choice for $enum {}

        impl clap::ValueEnum for $enum {
            fn value_variants<'a>() -> &'a [Self] {
                Self::ALL
            }

            fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
                Some(clap::builder::PossibleValue::new(self.name()).help(self.summary()).aliases($crate::registry::aliases(self.name())))
            }
        }

        impl serde::Serialize for $enum {
            fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                out.serialize_str(self.name())
            }
        }

        impl<'de> serde::Deserialize<'de> for $enum {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                $crate::registry::named(&String::deserialize(input)?).map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use registry;

/// Other names that people try first.
pub fn aliases(name: &str) -> Option<&'static str> {
    Some(match name {
        "vnodes" => "anchors",
        "partition-power" => "power",
        "murmur2" => "murmur",
        "fnv1a-32" => "fnv1a_32",
        "fnv1a-64" => "fnv1a_64",
        "twemproxy" => "nutcracker",
        _ => return None,
    })
}

/// The name of one of some choices.
pub fn name_of(choice: &impl clap::ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// The choice of this name, in any letter case and with `_` for `-`.
pub fn named<T: clap::ValueEnum>(name: &str) -> crate::Result<T> {
    T::from_str(&name.replace('_', "-"), true).map_err(|_| {
        let names: Vec<String> = T::value_variants().iter().map(|choice| format!("`{}`", name_of(choice))).collect();
        crate::Error::new(format!("unknown variant `{name}`, expected one of {}", names.join(", ")))
    })
}
